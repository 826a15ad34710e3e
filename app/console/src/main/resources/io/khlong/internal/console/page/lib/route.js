// The address after the "#": a section, a resource's name, the account and region, and the tab and search.

const DEFAULT_REGION = "us-east-1";

export const scope = { account: undefined, region: undefined };

/** The access key that the browser has signed in with, and its account. On a server without keys, `key` is null. */
export const signIn = { key: null, account: undefined };

export function route() {
  const [path, query = ""] = location.hash.slice(2).split("?");
  const [section, name = ""] = path.split("/");
  return { section, name: decoded(name), parameters: new URLSearchParams(query) };
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Takes the scope from the address, or else the likeliest one that has resources. A key stays in its own account. */
export function adoptScope({ account, key, scopes }) {
  Object.assign(signIn, { key, account });
  const own = scopes.filter((each) => each.account === account);
  const usual = own.find((each) => each.region === DEFAULT_REGION) ?? own[0] ?? scopes[0];
  const { parameters } = route();
  scope.account = key ? account : (parameters.get("account") ?? usual?.account ?? account);
  scope.region = parameters.get("region") ?? usual?.region ?? DEFAULT_REGION;
}

export function href(section = "", name = "", { account, region } = scope) {
  const path = name ? `${section}/${encodeURIComponent(name)}` : section;
  return `#/${path}?${new URLSearchParams({ account, region })}`;
}

export function go(...place) {
  location.hash = href(...place);
}

/** What the address holds of the view's state, or "". */
export function recall(key) {
  return route().parameters.get(key) ?? "";
}

/** Keeps a part of the view's state in the address, for a reload and for Back. */
export function remember(key, value) {
  const { parameters } = route();
  if (value) {
    parameters.set(key, value);
  } else {
    parameters.delete(key);
  }
  history.replaceState(null, "", addressWith(parameters));
}

/** A step that Back undoes. The searches of the tab that is left stay with it. */
export function enterTab(tab) {
  history.pushState(null, "", addressWith({ tab }));
}

function addressWith(state) {
  const parameters = new URLSearchParams({ ...scope, ...Object.fromEntries(new URLSearchParams(state)) });
  return `${location.hash.split("?")[0] || "#/"}?${parameters}`;
}
