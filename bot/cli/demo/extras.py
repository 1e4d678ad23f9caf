"""What the demo adds to the style sheet and the script of SimCord's page."""

# SimCord draws every heading and emoji at one small size. The cards rely on both growing.
STYLE = """
#channel-timeline h1.markdown-heading { font-size: 24px; line-height: 1.375; }
#channel-timeline h2.markdown-heading { font-size: 20px; line-height: 1.375; }
.custom-emoji { width: 1.375em; height: 1.375em; }
#channel-timeline .command-mention { margin: 0; }
/* A long command would widen the box, and push Send off a phone's screen. */
.channel-composer { grid-template-columns: minmax(0, 1fr); }
"""
SCRIPT = """
{
  const sidebar = document.getElementById("messages-toggle");  // a list of messages, for testers
  if (sidebar.ariaExpanded === "true") sidebar.click();

  // SimCord stops following the channel if a picture loads just as it scrolls.
  const channel = document.getElementById("channel-timeline");
  let following = true, was = 0;
  const look = () => {
    if (channel.scrollTop < was) following = false;
    if (channel.scrollHeight - channel.scrollTop - channel.clientHeight <= 1) following = true;
    was = channel.scrollTop;
  };
  channel.addEventListener("scroll", look);
  new ResizeObserver(() => {
    look();
    if (following) channel.scrollTop = channel.scrollHeight;
    look();
  }).observe(document.getElementById("channel-message-list"));

  // SimCord's Enter only picks a command, even one that is typed in full, and a second Enter picks
  // an option that nobody asked for. Both should send, unless an arrow key chose from the list.
  const complete = new Set(COMPLETE_COMMANDS);
  let lastKey = "";
  document.addEventListener("keydown", (event) => {
    const hasChosen = lastKey === "ArrowUp" || lastKey === "ArrowDown";
    lastKey = event.key;
    if (event.key !== "Enter" || event.isComposing || hasChosen) return;
    const line = event.target.id === "channel-composer-input" ? event.target.value : "";
    const isComplete = complete.has(line.trim().toLowerCase().split(/\\s+/).join(" "));
    if (!isComplete && !event.target.matches(".command-chip")) return;
    event.preventDefault();
    event.stopPropagation();
    document.getElementById("send-message").click();
  }, true);

  const words = new Intl.RelativeTimeFormat(DEMO_LOCALE, { numeric: "auto" });
  const units = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
  const tick = () => {
    for (const time of document.querySelectorAll("time.discord-timestamp[datetime]")) {
      if (/:|\\d{4}/.test(time.textContent)) continue;  // a date or a time of day
      const left = (Date.parse(time.dateTime) - Date.now()) / 1000 - AHEAD_SECONDS;
      const [unit, size] = units.find(([, size]) => Math.abs(left) >= size) ?? units.at(-1);
      const text = words.format(Math.round(left / size), unit);
      time.ariaLive = "off";
      if (time.firstChild.data !== text) time.firstChild.data = text;
    }
  };
  setInterval(tick, 200);
  new MutationObserver(tick).observe(document.body, { childList: true, subtree: true });
}
"""
