<svg class="art" viewBox="0 0 96 64" width="96" height="64" aria-hidden="true">
  <path d="M40 6v52M56 6v52M36 10h24M40 34h16M48 10v24"></path>
  <path class="water" d="M4 30q4.5-5 9 0t9 0 9 0M4 41q4.5-5 9 0t9 0 9 0M4 52q4.5-5 9 0t9 0 9 0M65 52q4.5-5 9 0t9 0 9 0"></path>
</svg>
