@param String name
@param String colour
<span class="revision ${colour}">${name}</span>
