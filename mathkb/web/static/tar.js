// Several files as one tar archive, so that a LaTeX project arrives whole.
const BLOCK = 512;
const encode = (text) => new TextEncoder().encode(text);

function member(name, type, content) {
  const header = new Uint8Array(BLOCK);
  header.set(encode(name).slice(0, 100));
  header.set(encode(content.size.toString(8).padStart(11, "0")), 124);
  header.set(encode(`        ${type}`), 148); // the checksum counts as spaces while it is summed
  header.set(encode("ustar  "), 257);
  const checksum = header.reduce((sum, byte) => sum + byte);
  header.set(encode(`${checksum.toString(8).padStart(6, "0")}\0`), 148);
  return [header, content, new Uint8Array((BLOCK - (content.size % BLOCK)) % BLOCK)];
}

// A member of type L gives the next one's name, of any length.
export function tarOf(files, name) {
  const members = files.flatMap((file) => [...member("name", "L", new Blob([file.name, "\0"])), ...member("file", "0", file)]);
  return new File([...members, new Uint8Array(2 * BLOCK)], name);
}
