"""Funding rules on the Shortlist page."""

from dataclasses import replace

import pandas as pd
from playwright.sync_api import expect

from core.sources.demo import demo_campaigns
from core.sources.files import as_table
from core.workspace.campaigns import ToSave, save_campaigns


def enter(page, settle, label, value):
    page.locator(f"input[aria-label^='{label}']").fill(str(value))
    page.keyboard.press("Tab")
    settle(page)


def shown_figures(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV file").click()
    return pd.read_csv(download.value.path()).drop(columns="precedents")


def test_rules_are_kept_and_give_the_figures_of_the_command(serve, page, settle, choose, run_command, tmp_path):
    save_campaigns([ToSave(replace(one, city="Valmont", id="")) for one in demo_campaigns()])
    category, out = min(demo_campaigns()[-1].projects["category"]), tmp_path / "out.csv"
    options = ["--rule", "greedy-part-fund", "--district-budget", 20000, "--least-per-district", 1]
    run_command("forecast", "--city", "Valmont", *options, "--category-cap", f"{category}=30000", "--out", out)
    page.goto(serve() + "/shortlist")
    choose(page, "City", "Valmont")
    page.get_by_text("Budget, rule and turnout").first.click()
    choose(page, "Rule", "Most votes first, giving")
    page.get_by_text("Give each district its own budget").click()
    enter(page, settle, "The same for every district", 20000)
    enter(page, settle, "Guaranteed winners", 1)
    page.get_by_text("A reserve or a cap").click()
    enter(page, settle, "The most that it may get", 30000)
    page.reload()
    choose(page, "City", "Valmont")
    expect(page.get_by_text("Each district is guaranteed 1 winner")).to_contain_text(f"goes to “{category}”")
    figures = shown_figures(page)
    pd.testing.assert_frame_equal(figures, pd.read_csv(out).drop(columns="precedents"))
    assert 0 < figures.loc[figures["category"] == category, "expected_spending"].sum() <= 30001


def test_uploaded_files_give_the_figures_of_the_command(serve, page, settle, run_command, tmp_path):
    past, new, out = (tmp_path / name for name in ("past.csv", "new.csv", "out.csv"))
    as_table(demo_campaigns()[:2]).to_csv(past, index=False)
    as_table([demo_campaigns()[2].blind()]).drop(columns="votes").to_csv(new, index=False)
    run_command("forecast", "--history", past, "--projects", new, "--top-per-district", 2, "--out", out)
    page.goto(serve() + "/shortlist")
    page.get_by_text("Upload files").click()
    for place, file in ((1, past), (0, new)):
        page.locator("input[type=file]").nth(place).set_input_files(file)
        expect(page.get_by_text(file.name).first).to_be_visible()
        settle(page)
    page.get_by_text("Budget, rule and turnout").first.click()
    enter(page, settle, "Most winners in each district", 2)
    expect(page.get_by_text("2 winners at most")).to_be_visible()
    pd.testing.assert_frame_equal(shown_figures(page), pd.read_csv(out).drop(columns="precedents"))


def test_results_without_counts_or_costs_serve_drafts_and_shortlists(serve, page, settle, choose, go_to):
    *past, new = demo_campaigns()[:3]
    for city, column in (("Valmont", "votes"), ("Belmont", "cost")):
        history = [one.with_projects(one.projects.drop(columns=column)) for one in past]
        save_campaigns([ToSave(replace(one, city=city, id="")) for one in [*history, new.blind()]])
    page.goto(serve())
    choose(page, "City", "Belmont")
    page.get_by_role("button", name="Trees").click()
    expect(page.locator(".st-key-forecast")).to_contain_text("likely")
    go_to(page, "Past projects")
    expect(page.get_by_text("votes for the middle project")).to_be_visible()
    go_to(page, "Draft a proposal")
    choose(page, "City", "Valmont")
    page.get_by_role("button", name="Trees").click()
    expect(page.get_by_text("of projects won last time")).to_be_visible()
    go_to(page, "Shortlist")
    expect(page.get_by_text("an order and chances, and no vote figures")).to_be_visible()
    figures = shown_figures(page)
    assert (figures["predicted_votes"].count(), figures["funded_probability"].count()) == (0, len(figures))
