// Where each group of columns goes. A box has the group, the columns shown, and their corner.

const TITLE_HEIGHT = 20;
const NOTE_HEIGHT = 15;
const LARGEST_CELL = 48;

// Every column is shown, in rows of groups, at the largest size that fits.
export function flowLayout(groups, cells, width, height) {
  for (let size = LARGEST_CELL; ; size -= size > 8 ? 1 : 0.5) {
    const gap = Math.min(24, Math.max(6, size));
    const rowHeight = TITLE_HEIGHT + cells * size + gap / 2;
    const boxes = [];
    let [x, y, right] = [0, 0, 0];
    for (const group of groups) {
      const across = group.columns.length * size;
      if (x && x + across > width) [x, y] = [0, y + rowHeight];
      boxes.push({group, columns: group.columns, x, y: y + TITLE_HEIGHT, room: across});
      right = Math.max(right, x + across);
      x += across + gap;
    }
    if ((y + rowHeight <= height && right <= width) || size <= 1) {
      const [dx, dy] = [(width - right) / 2, (height - y - rowHeight) / 2].map((d) =>
        Math.max(0, Math.floor(d)),
      );
      for (const box of boxes) [box.x, box.y] = [box.x + dx, box.y + dy];
      return {boxes, across: size, down: size};
    }
  }
}

// One row at a readable size. Groups share the width fairly, and show as many columns as fit.
// `page` = {key, number} gives the whole width to one group.
export function stripLayout(groups, cells, width, height, page) {
  const top = TITLE_HEIGHT + NOTE_HEIGHT;
  const down = Math.max(1, Math.min(14, (height - top) / cells));
  const across = Math.max(8, Math.min(14, Math.floor(down)));
  const [gap, fewest] = [2, Math.ceil(40 / across)];
  const capacity = Math.max(fewest, Math.floor(width / across));
  const opened = groups.find((group) => group.key === page?.key);
  const shown = (opened ? [opened] : groups).slice(
    0,
    Math.max(1, Math.floor(capacity / (fewest + gap))),
  );

  const wanted = (group) => Math.max(group.minor && !opened ? 0 : group.columns.length, 2 * fewest);
  const shares = new Map();
  let left = capacity - gap * (shown.length - 1);
  [...shown]
    .sort((a, b) => wanted(a) - wanted(b))
    .forEach((group, i) => {
      shares.set(group, Math.min(wanted(group), Math.floor(left / (shown.length - i))));
      left -= shares.get(group);
    });

  let x = 0;
  const boxes = shown.map((group) => {
    const share = shares.get(group);
    const pages = Math.ceil(group.columns.length / share);
    const first = opened ? Math.min(page.number, pages - 1) * share : 0;
    const columns = group.columns.slice(first, first + share);
    const more = first + share < group.columns.length;
    const next = opened
      ? more
        ? {key: group.key, number: page.number + 1}
        : null
      : {key: group.key, number: 0};
    const note = opened
      ? `${first + 1}–${first + columns.length} of ${group.columns.length} ${more ? "›" : "· back ‹"}`
      : more
        ? `${columns.length} of ${group.columns.length} ›`
        : group.note;
    const box = {
      group,
      columns,
      x,
      y: top,
      room: share * across,
      note,
      paged: Boolean(opened) || more,
      next,
    };
    x += (share + gap) * across;
    return box;
  });
  return {boxes, across, down};
}
