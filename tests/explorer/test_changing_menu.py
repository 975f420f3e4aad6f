from explorer.kit.changing_menu import ChangingMenu


def test_a_click_on_an_entry_that_has_gone_does_nothing():
    chosen = []
    menu = ChangingMenu(chosen.append)
    menu.show("abc")
    menu.show("ab")
    for place in 2, 1:
        menu.widget._handle_msg({"type": "click", "item": place})  # As the browser sends it.
    assert chosen == ["b"]
