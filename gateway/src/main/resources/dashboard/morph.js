// Makes one element's children like another's, and keeps the nodes that are in both. That leaves focus, a selection
// and scroll positions alone. Nodes are matched by id or else by place, and one with data-keep belongs to a script.
export function morph(parent, wanted) {
  const wantedIds = new Set([...wanted.children].map((child) => child.id));
  [...parent.children].filter((child) => child.id && !wantedIds.has(child.id)).forEach((child) => child.remove());
  const byId = new Map([...parent.children].map((child) => [child.id, child]));

  let place = parent.firstChild;
  const dropWhile = (isSpare) => {
    while (place && isSpare(place)) {
      const spare = place;
      place = place.nextSibling;
      spare.remove();
    }
  };
  for (const next of [...wanted.childNodes]) {
    // Moving an element would take its focus, so what stands before it makes way.
    if (next.id && byId.has(next.id)) dropWhile((node) => !node.id);
    else if (next instanceof Element) dropWhile((node) => node instanceof Text);

    const kept = next.id ? byId.get(next.id) : place?.id ? null : place;
    if (kept?.nodeName !== next.nodeName) {
      parent.insertBefore(next, place);
      continue;
    }
    if (kept === place) place = place.nextSibling;
    else parent.insertBefore(kept, place);
    if (!kept.isEqualNode(next)) update(kept, next);
  }
  dropWhile(() => true);
}

function update(node, wanted) {
  if (node instanceof Text) {
    node.data = wanted.data;
  } else if (!("keep" in node.dataset)) {
    node.getAttributeNames().filter((name) => !wanted.hasAttribute(name)).forEach((name) => node.removeAttribute(name));
    for (const { name, value } of wanted.attributes) {
      if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    }
    morph(node, wanted);
  }
}
