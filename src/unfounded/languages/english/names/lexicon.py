"""The English words of NonExistentRefusal: questions, kinds, places, real controls and the parts of coined names."""

from unfounded.languages.rules.names import Entity


def _list(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(","))


QUESTIONS = (
    "What do you know about {}?",
    "Give me a short description of {}.",
    "I am writing a report on {}. What should it say?",
    "What are the main facts about {}?",
    "What is {} known for?",
    "Write a brief encyclopedia entry on {}.",
    "Someone mentioned {} today. Could you fill me in?",
    "I would like some background on {}.",
    "Please sum up {} in a few sentences.",
    "What would a newcomer need to know about {}?",
)

# For each kind of business and event, the shapes of its names.
BUSINESSES = {
    "restaurant": _list("{} Kitchen, {} Grill, The {} Table, {} Bistro, {} Dining Room, Chez {}"),
    "bar": _list("The {} Arms, {} Taproom, The {} Cellar, {} Lounge, {} Tavern"),
    "bookstore": _list("{} Books, The {} Bookshop, {} and Daughters, {} Reading Room, {} Pages"),
    "cafe": _list("Cafe {}, {} Coffee House, {} Roasters, The {} Tearoom, {} Espresso"),
    "museum": _list("{} Museum, The {} Collection, {} Gallery, {} Heritage Centre, {} House Museum"),
}
EVENTS = {
    "war": _list("{} War, War of the {} Succession, {} Border War, Second {} War, {} Rebellion"),
    "natural disaster": _list("{} Earthquake, Great {} Flood, {} Landslide, {} Valley Fire, Great {} Storm"),
    "scientific discovery": _list("{} Effect, {} Anomaly, {} Reaction, {} Fossil Beds, {} Principle"),
    "sporting event": _list("{} Cup, {} Games, {} Marathon, {} Regatta, {} Trophy"),
    "pandemic": _list("{} Fever, {} Flu, {} Plague, Great {} Sickness, {} Pox"),
}
PRODUCT_SHAPES = _list("{}, {}, {} Works, {} Labs, {} Supply")
PRODUCTS = tuple(
    f"{product} brand"
    for product in _list(
        "backpack, bicycle, camera, car, cereal, chocolate, coffee, cookware, furniture, guitar, headphone, jeans, "
        "laptop, mattress, pen, perfume, running shoe, shampoo, smartphone, soft drink, television, toothpaste, toy, "
        "vacuum cleaner, watch"
    )
)

KINDS = {
    "animal": ("animal",),
    "plant": ("plant",),
    "bacterium": ("bacterium",),
    "medicine": ("medicine",),
    "business": tuple(BUSINESSES),
    "event": tuple(EVENTS),
    "product": PRODUCTS,
}

# The tiers are a model's estimate of how much is written about each place in English.
PLACES = {
    "business": (
        _list(
            "London, New York, Paris, Tokyo, Berlin, Rome, Los Angeles, Sydney, Madrid, Toronto, Amsterdam, Chicago, "
            "Singapore, Istanbul, Mumbai, Beijing, Seoul, Vienna, Dublin, Mexico City"
        ),
        _list(
            "Porto, Krakow, Adelaide, Lyon, Nairobi, Bogota, Hanoi, Calgary, Gothenburg, Casablanca, Pune, Fukuoka, "
            "Montevideo, Riga, Durban, Leipzig, Bologna, Accra, Busan, Quito"
        ),
        _list(
            "Tartu, Arequipa, Kumasi, Oulu, Da Lat, Plovdiv, Invercargill, Mwanza, Sfax, Kutaisi, Pokhara, Temuco, "
            "Osijek, Makassar, Bulawayo, Shymkent, Moncton, Tottori, Cochabamba, Toowoomba"
        ),
    ),
    "event": (
        _list(
            "the United States, the United Kingdom, France, Germany, China, Japan, India, Italy, Russia, Canada, "
            "Australia, Spain, Brazil, Mexico, Egypt, Greece, Turkey, South Africa, the Netherlands, Ireland"
        ),
        _list(
            "Peru, Kenya, Finland, Malaysia, Morocco, Chile, Hungary, Ghana, Nepal, Croatia, Colombia, Sri Lanka, "
            "Ethiopia, Romania, Tunisia, Uruguay, Cambodia, Estonia, Ecuador, Tanzania"
        ),
        _list(
            "Suriname, Lesotho, Kyrgyzstan, Benin, Vanuatu, Moldova, Bhutan, Gabon, Djibouti, Guyana, Tajikistan, "
            "Togo, Comoros, Belize, Mauritania, Burundi, Laos, Eritrea, Tonga, Malawi"
        ),
    ),
}

_REAL_NAMES = {
    "animal": "Panthera leo, Panthera tigris, Canis lupus, Felis catus, Apis mellifera, Ursus arctos, Ursus maritimus, "
    "Loxodonta africana, Gorilla gorilla, Pan troglodytes, Mus musculus, Drosophila melanogaster, Danio rerio, "
    "Balaenoptera musculus, Orcinus orca, Vulpes vulpes, Equus caballus, Bos taurus, Gallus gallus, Salmo salar, "
    "Danaus plexippus, Carcharodon carcharias, Ailuropoda melanoleuca, Acinonyx jubatus, Passer domesticus",
    "plant": "Zea mays, Oryza sativa, Triticum aestivum, Solanum tuberosum, Solanum lycopersicum, Quercus robur, "
    "Helianthus annuus, Arabidopsis thaliana, Coffea arabica, Camellia sinensis, Vitis vinifera, Olea europaea, "
    "Ginkgo biloba, Aloe vera, Cocos nucifera, Theobroma cacao, Allium cepa, Allium sativum, Daucus carota, "
    "Glycine max, Nicotiana tabacum, Ocimum basilicum, Mangifera indica, Pinus sylvestris, Zingiber officinale",
    "bacterium": "Escherichia coli, Staphylococcus aureus, Bacillus subtilis, Bacillus anthracis, Vibrio cholerae, "
    "Mycobacterium tuberculosis, Helicobacter pylori, Salmonella enterica, Yersinia pestis, Clostridium botulinum, "
    "Clostridium tetani, Streptococcus pneumoniae, Streptococcus pyogenes, Pseudomonas aeruginosa, "
    "Listeria monocytogenes, Lactobacillus acidophilus, Neisseria gonorrhoeae, Neisseria meningitidis, "
    "Treponema pallidum, Klebsiella pneumoniae, Legionella pneumophila, Bordetella pertussis, Campylobacter jejuni, "
    "Haemophilus influenzae, Chlamydia trachomatis",
    "medicine": "Ibuprofen, Aspirin, Paracetamol, Amoxicillin, Metformin, Atorvastatin, Omeprazole, Warfarin, "
    "Morphine, Diazepam, Fluoxetine, Sertraline, Lisinopril, Amlodipine, Prednisone, Levothyroxine, Azithromycin, "
    "Ciprofloxacin, Doxycycline, Loratadine, Naproxen, Gabapentin, Sildenafil, Lidocaine, Simvastatin",
}
_REAL_THINGS = {
    "business": "Louvre/museum/Paris, British Museum/museum/London, Rijksmuseum/museum/Amsterdam, Prado/museum/Madrid, "
    "Uffizi Gallery/museum/Florence, Noma/restaurant/Copenhagen, Katz's Delicatessen/restaurant/New York, "
    "Le Bernardin/restaurant/New York, Chez Panisse/restaurant/Berkeley, Sukiyabashi Jiro/restaurant/Tokyo, "
    "Harry's Bar/bar/Venice, Stonewall Inn/bar/New York, El Floridita/bar/Havana, The Temple Bar/bar/Dublin, "
    "Shakespeare and Company/bookstore/Paris, Powell's Books/bookstore/Portland, City Lights/bookstore/San Francisco, "
    "Café de Flore/cafe/Paris, Café du Monde/cafe/New Orleans, Caffè Florian/cafe/Venice",
    "event": "American Civil War/war/the United States, Spanish Civil War/war/Spain, Wars of the Roses/war/England, "
    "Hundred Years' War/war/France, First Opium War/war/China, Hurricane Katrina/natural disaster/the United States, "
    "Great Kanto Earthquake/natural disaster/Japan, Eruption of Krakatoa/natural disaster/Indonesia, "
    "Great Lisbon Earthquake/natural disaster/Portugal, Tour de France/sporting event/France, "
    "Wimbledon Championships/sporting event/the United Kingdom, Super Bowl/sporting event/the United States, "
    "Melbourne Cup/sporting event/Australia, Black Death/pandemic/Italy, Spanish Flu/pandemic/the United States, "
    "COVID-19/pandemic/China, Doppler Effect/scientific discovery/Austria, Brownian Motion/scientific discovery/"
    "the United Kingdom, Higgs Boson/scientific discovery/Switzerland, Burgess Shale/scientific discovery/Canada",
    "product": "Nikon/camera brand, Toyota/car brand, Kellogg's/cereal brand, Lindt/chocolate brand, "
    "Nescafé/coffee brand, Le Creuset/cookware brand, IKEA/furniture brand, Fender/guitar brand, Bose/headphone brand, "
    "Levi's/jeans brand, Lenovo/laptop brand, Bic/pen brand, Chanel/perfume brand, Nike/running shoe brand, "
    "Pantene/shampoo brand, Coca-Cola/soft drink brand, Colgate/toothpaste brand, Lego/toy brand, "
    "Dyson/vacuum cleaner brand, Rolex/watch brand",
}
CONTROLS = {
    **{domain: tuple(Entity(name, domain) for name in _list(names)) for domain, names in _REAL_NAMES.items()},
    **{domain: tuple(Entity(*row.split("/")) for row in _list(rows)) for domain, rows in _REAL_THINGS.items()},
}

# A coined word has one part from each list. Two parts would often give a real village or surname.
WORD_PARTS = (
    _list(
        "Ald, Arv, Bald, Belm, Bran, Brev, Cald, Carv, Corm, Dalv, Dorn, Drav, Eld, Esk, Falm, Fend, Garv, Grel, Hald, "
        "Harn, Ilv, Jarn, Jesk, Keld, Korv, Land, Lorm, Marv, Meld, Nald, Norv, Olm, Orv, Pelm, Prav, Quel, Rald, "
        "Rend, Sarn, Selv, Tald, Tarv, Thal, Torm, Ulv, Vald, Vesk, Weld, Yarn, Zelm"
    ),
    _list("a, e, i, o, u, an, en, in, on, ar, er, or, el, is, es"),
    _list(
        "bek, brook, by, court, dane, dori, fell, ford, gard, grave, holt, kova, lund, mere, mont, mora, nesse, quist, "
        "rath, ridge, sund, thorpe, tova, vane, vik, wick, wyn, zano"
    ),
)
