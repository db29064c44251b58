// The address is the only state: #SECTION?FILTER=VALUE&episode=ID. So links, reloading and Back all work alike.

function readAddress(hash = location.hash) {
  const [section, ...query] = hash.slice(1).split("?");
  return { ...Object.fromEntries(new URLSearchParams(query.join("?"))), section };
}

function addressWith(changes) {
  const { section, ...rest } = { ...readAddress(), ...changes };
  const query = new URLSearchParams(Object.entries(rest).filter(([, value]) => value)).toString();
  return `#${section}${query && "?"}${query}`;
}
