@param String next
<form id="sign-in" class="card sign-in" method="post" hx-post="/ui/sign-in" hx-target="#refusal">
  <h1>Sign in</h1>
  <p class="muted">Your role here is the one you have in the API.</p>
  <input type="hidden" name="next" value="${next}">
  <label for="token">Token</label>
  <input id="token" name="token" type="password" autocomplete="current-password" aria-describedby="refusal" required autofocus>
  <p id="refusal" class="fault" role="alert"></p>
  <button class="primary">Sign in</button>
  <p class="muted small"><code>sluice up</code> prints a link that signs you in. Its token is also in the file <code>token</code> in the data directory.</p>
  <noscript><p class="fault">The dashboard needs JavaScript.</p></noscript>
</form>
