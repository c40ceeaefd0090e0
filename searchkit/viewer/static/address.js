// The scene in the page's address, as deflated JSON.

const through = (bytes, stream) => new Response(new Blob([bytes]).stream().pipeThrough(stream));
let latest = 0;

export async function remember(state) {
  const mine = ++latest;
  const bytes = await through(JSON.stringify(state), new CompressionStream("deflate")).arrayBuffer();
  if (mine === latest) history.replaceState(null, "", `#${await base64(new Blob([bytes]))}`);
}

export async function recall() {
  const bytes = Uint8Array.from(atob(location.hash.slice(1)), (letter) => letter.charCodeAt(0));
  return through(bytes, new DecompressionStream("deflate")).json();
}

export function base64(blob) {
  return new Promise((resolve) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",").pop()) });
    reader.readAsDataURL(blob);
  });
}
