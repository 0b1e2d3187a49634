// For the report and the server's page. Text from users and models enters a page only as text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

// Rounding never carries a risk across the threshold.
function riskText(risk, isFlagged, threshold) {
  const round = !isFlagged ? Math.floor : risk.toFixed(2) < threshold ? Math.ceil : Math.round;
  return (round((risk * 100).toFixed(6)) / 100).toFixed(2);
}

