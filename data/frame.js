// Runs on every page. Assigning the handler, rather than adding one, keeps it single.
document.onclick = ({ target }) => {
  const button = target.closest(".bc-copyable button");
  if (button) {
    // navigator.clipboard does not exist over plain HTTP, which a workshop's own network uses.
    button.previousElementSibling.select();
    if (document.execCommand("copy")) {
      button.textContent = "✓ " + button.dataset.done;
      setTimeout(() => (button.textContent = button.dataset.label), 2500);
    }
    button.focus();
  }
  // On a phone, Streamlit leaves its menu open over the page that was chosen.
  if (target.closest("[data-testid=stSidebarNavLink]")) {
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  }
};
