// Requests to gridvac view. A failure is thrown as an Error with a message for the user.

async function send(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    throw new Error("No answer from gridvac view. If it has stopped, start it again.");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const get = (path) => send(path);

export const post = (path, body) =>
  send(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const upload = (path, form) => send(path, { method: "POST", body: form });
