// The chosen rules as text for a spreadsheet.

// As in sqlmine's own CSV files, text that a spreadsheet would run gets a ' first.
function spreadsheetCell(value) {
  if (typeof value !== "string") return value === null ? "" : String(Number(value.toPrecision(12)));
  const text = value.replace(/^(\s*[-=+@])/, "'$1");
  return `"${text.replaceAll('"', '""')}"`;
}

function delimited(inOrder, separator) {
  const lines = [columns.map((column) => column.title), ...inOrder.map((rule) => columns.map((column) => column.of(rule)))];
  return lines.map((cells) => `${cells.map(spreadsheetCell).join(separator)}\r\n`).join("");
}

function download(inOrder) {
  // The first character tells Excel that the file is UTF-8.
  const address = URL.createObjectURL(new Blob(["\ufeff", delimited(inOrder, ",")], { type: "text/csv" }));
  make("a", "", { href: address, download: "rules.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

async function copy(inOrder) {
  const button = element("copy");
  try {
    await navigator.clipboard.writeText(delimited(inOrder, "\t"));
    button.textContent = `Copied ${counted(inOrder.length, "rule")}`;
  } catch {
    button.textContent = "The browser refused. Download them instead.";
  }
}
