@import dev.sluice.gateway.admin.dashboard.view.Window
@import dev.sluice.gateway.admin.dashboard.view.Words
@param Window window
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="htmx-config" content='{"includeIndicatorStyles": false, "allowEval": false, "allowScriptTags": false, "historyEnabled": false, "attributesToSettle": [], "defaultSettleDelay": 0}'>
  <title>${window.title()} · Sluice</title>
  <link rel="icon" href="/ui/assets/icon.svg">
  <link rel="stylesheet" href="/ui/assets/uplot.css">
  <link rel="stylesheet" href="/ui/assets/base.css">
  <link rel="stylesheet" href="/ui/assets/pages.css">
  <script src="/ui/assets/theme.js"></script>
  <script defer src="/ui/assets/htmx.js"></script>
  <script defer src="/ui/assets/uplot.js"></script>
  <script type="module" src="/ui/assets/main.js"></script>
</head>
<body data-live="${window.live()}">
<a class="skip" href="#main">Skip to content</a>
<header class="top">
  <a class="brand" href="/ui/"><img src="/ui/assets/icon.svg" alt="" width="24" height="24">Sluice</a>
  @if(window.live())
    <span id="pulse" class="pulse">Connecting</span>
  @endif
  <span class="spacer"></span>
  @if(window.caller() != null)
    <span class="who">${window.caller().name()} <span class="muted">${Words.phrase(window.caller().role().name())}</span></span>
  @endif
  <button id="theme" class="plain" type="button" aria-label="Switch between light and dark" title="Switch between light and dark">
    <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true"><circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5"></circle><path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor"></path></svg>
  </button>
  @if(window.caller() != null)
    <button class="plain" type="button" hx-post="/ui/sign-out">Sign out</button>
  @endif
</header>
<div id="stale" class="stale" hidden><span id="stale-why" role="alert"></span> <span id="stale-age"></span></div>
<main id="main" tabindex="-1">${window.main()}</main>
<dialog id="dialog" aria-labelledby="question" aria-describedby="consequence"></dialog>
<div id="toast" class="toast" role="status"></div>
</body>
</html>
