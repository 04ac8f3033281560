"""What the pages say while a city cannot be had, or only in part."""

from playwright.sync_api import expect

from tests.download_servers import SIGN_IN_PAGE, invented_file, limited

AGAIN = "Try the download again"


def test_a_button_tries_again_for_the_first_city_and_for_a_chosen_one(github, serve, page, choose):
    github.answer = lambda path: (200, {}, SIGN_IN_PAGE)
    page.goto(f"{serve()}/past_projects")
    expect(page.get_by_text("The real cities could not be downloaded.")).to_be_visible()
    expect(page.get_by_text("ballotcast download")).to_have_count(0)
    choose(page, "City", "Zabrze")
    expect(page.get_by_text("The data of Zabrze has not been downloaded.")).to_be_visible()
    github.answer = invented_file
    page.get_by_role("button", name=AGAIN).click()
    expect(page.get_by_text("Bench 11").first).to_be_visible()

    choose(page, "City", "Brindlemouth")
    page.get_by_role("button", name=AGAIN).click()
    expect(page.get_by_text("descriptions are missing for 2022, 2024")).to_be_visible()
    expect(page.get_by_role("combobox", name="City")).to_have_value("Toulouse")


def test_a_limited_city_opens_in_part_says_so_and_completes_by_itself(github, serve, page, choose, go_to):
    page.goto(f"{serve()}/past_projects")
    expect(page.get_by_text("Bench 11").first).to_be_visible()
    github.answer = limited(19, {"Retry-After": 15})
    choose(page, "City", "Zabrze")
    notice = page.get_by_role("status").filter(has_text="Missing contests, by year: 2020 (19)")
    expect(notice).to_contain_text("limits downloads")
    expect(page.get_by_text("Bench 11").first).to_be_visible()
    go_to(page, "Shortlist")
    expect(notice).to_be_visible()
    github.answer.left = 99
    expect(page.get_by_text("Missing contests")).to_have_count(0)
    assert sum("Zabrze_2021" in path for path in github.asked) == 19
