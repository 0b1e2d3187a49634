from unfounded.cli import main

main()
