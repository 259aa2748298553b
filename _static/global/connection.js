// A socket that comes back by itself, and sends again whatever was not answered.

const LOOK_EVERY_MS = 15000; // well inside the time after which proxies close an idle socket
const TROUBLE_AFTER_MS = 2500;
const GIVE_UP_AFTER_MS = 10000;

export function connect(path, { onView, onStatus }) {
  const url = `${location.protocol.replace("http", "ws")}//${location.host}${path}`;
  const unanswered = new Map();
  let socket = null;
  let lastId = 0;
  let lastHeard = performance.now();
  let waitingSince = null;
  let triedAt = 0;

  function open() {
    triedAt = performance.now();
    waitingSince ??= triedAt;
    socket = new WebSocket(url);
    socket.onopen = () => unanswered.forEach(({ text }) => socket.send(text));
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = ({ code }) => closed(code);
  }

  function receive(message) {
    const answered = unanswered.get(message.reply);
    unanswered.delete(message.reply);
    lastHeard = performance.now();
    waitingSince = unanswered.size ? lastHeard : null;
    onStatus("connected");
    onView(message.view);
    answered?.resolve(message.refused);
  }

  function closed(code) {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
    if (code >= 4000) {
      clearInterval(watch);
      return onStatus("elsewhere");
    }
    if (code === 1007 || code === 1009) {
      // Sending the same again would only be refused again.
      unanswered.forEach(({ resolve }) => resolve("That could not be sent. Please try again."));
      unanswered.clear();
    }
    waitingSince ??= performance.now();
    setTimeout(open, 300 + Math.random() * 700);
  }

  /** Resolves to null once the command is stored, or to a hint (perhaps empty) if refused. */
  function send(command) {
    const id = ++lastId;
    const text = JSON.stringify({ ...command, id });
    waitingSince ??= performance.now();
    triedAt = Math.max(triedAt, waitingSince);
    if (socket?.readyState === WebSocket.OPEN) socket.send(text);
    return new Promise((resolve) => unanswered.set(id, { text, resolve }));
  }

  function look() {
    if (!unanswered.size) send({ type: "look" });
  }

  const watch = setInterval(() => {
    const now = performance.now();
    if (waitingSince === null) {
      if (now - lastHeard > LOOK_EVERY_MS) look();
    } else if (now - waitingSince > TROUBLE_AFTER_MS) {
      onStatus("trouble");
      if (socket && now - Math.max(triedAt, waitingSince) > GIVE_UP_AFTER_MS) closed(0);
    }
  }, 500);

  // Timers stall in a background tab or a sleeping computer. The server knows the real time.
  document.addEventListener("visibilitychange", () => document.hidden || look());
  open();
  return send;
}
