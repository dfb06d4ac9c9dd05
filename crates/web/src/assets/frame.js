// Added to a report in the page's frame. A file dropped there goes to the page, where a browser would open it instead.

for (const kind of /** @type {const} */ (["dragover", "drop"])) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (kind === "drop") parent.postMessage({ dropped: [...event.dataTransfer.files] }, new URL(location.href).origin);
  });
}
