@import dev.sluice.gateway.admin.dashboard.view.Editor
@param Editor editor
@if(editor.service() == null)
  <header class="head">
    <div>
      <nav class="crumbs" aria-label="Breadcrumb"><a href="/ui/">Services</a></nav>
      <h1>Deploy</h1>
      <p class="muted">Paste one or more Knative Services, as YAML or JSON.</p>
    </div>
  </header>
@else
  @template.part.head(service = editor.service(), tab = "manifest")
@endif
@if(editor.mayDeploy())
  <form id="editor" class="card" method="post" hx-post="${editor.link()}" hx-target="#check" hx-sync="this:queue last">
    <input type="hidden" name="version" value="${editor.version()}">
    <div class="spread">
      <div>
        <h2><label for="manifest">Manifest</label></h2>
        <p class="muted small">A dry run checks it as you type. Nothing changes until you confirm.</p>
      </div>
      <button class="primary" name="step" value="ask">Review and deploy</button>
    </div>
    <div class="editor">
      <div class="sheet code">
        <div id="lines" class="lines" aria-hidden="true"></div>
        <textarea id="manifest" name="manifest" wrap="off" spellcheck="false" autocapitalize="off" autocomplete="off"
                  aria-describedby="check" hx-post="${editor.link()}" hx-trigger="input delay:400ms"
                  hx-sync="closest form:queue last">${editor.manifest()}</textarea>
      </div>
      <div id="check" class="check" aria-live="polite"></div>
    </div>
  </form>
@else
  <section class="card">
    <h2>Manifest</h2>
    <p class="muted small">A viewer can't edit it, and doesn't see values that may be secret.</p>
    <pre class="code" tabindex="0">${editor.manifest()}</pre>
  </section>
@endif
