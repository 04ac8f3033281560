"""The questions about a file, answered and then changed on the page. The files are invented."""

from playwright.sync_api import expect

FILES = {
    "projects 2024.csv": "ID;Title;Cost;Status;Link\n1;Pond;900;přijat;x\n2;Park;700;stažen;y\n3;Pier;400;accepted;z\n",
    "votes.csv": "ID;Votes;Negative votes\n1;1500;200\n3;40;6\n",
}


def test_questions_are_answered_and_votes_joined(serve, page, settle, choose):
    page.goto(serve() + "/campaigns")
    settle(page)
    files = [{"name": name, "mimeType": "text/csv", "buffer": text.encode()} for name, text in FILES.items()]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_role("combobox", name="Your answer")).to_have_count(3)
    for left, answer in enumerate(("Keep them", "Leave them out", "Votes to subtract")):
        choose(page, "Your answer", answer)
        expect(page.get_by_role("combobox", name="Your answer")).to_have_count(2 - left)
    expect(page.get_by_text("1,334", exact=True)).to_be_visible()
    expect(page.get_by_text("Not used: Link")).to_be_visible()
    expect(page.get_by_text("Statuses left out: stažen (1)")).to_be_visible()
    page.get_by_text("Correct the columns of votes").click()
    choose(page, "Negative votes", "Nothing that matters")
    expect(page.get_by_text("1,540", exact=True)).to_be_visible()
