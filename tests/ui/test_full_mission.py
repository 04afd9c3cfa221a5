def test_a_new_user_plays_a_whole_mission_and_finds_it_again(player):
    player.launch_app()
    player.click_widget("New campaign")
    player.type_text("Operation Cold Kettle")
    player.press_keys("Return")
    assert player.window.windowTitle() == "Operation Cold Kettle — Vigilance"

    player.click_widget("Recruit an agent")
    player.type_text("Ruth Okafor")
    player.press_keys("Return", "Return")
    for ability in ("Bookworm 1", "Potioneer 1", "Owl 2"):
        player.click_widget(ability)
    player.click_widget("Next")
    player.click_widget("Recruit")
    player.press_keys("Ctrl+T")
    player.type_text("Anton Weiss")
    player.click_widget("Skip: blank sheet")
    player.click_widget("Power", x_fraction=0.9)
    player.click_widget("Ruth Okafor: health 5")

    player.press_keys("Ctrl+J")
    player.type_text("The ink is still wet.")
    player.press_keys("Return")
    player.start_move("Investigate a Mystery", 4, 3, 9)
    player.type_text("Who is copying the star charts?")
    player.press_keys("Return")
    (mystery,) = player.game.tracks.values()
    assert (mystery.ticks, player.find_widget("Team stealth").value()) == (8, 4)
    for _leg in range(3):
        player.load_dice(6, 1, 2)
        player.click_widget("Investigate")
        player.press_keys("Return", "1")
    assert player.find_widget(mystery.name).value() == 32

    player.click_tab("Agents", "Anton Weiss")
    player.start_move("Join the Fight", 1, 9, 8, 1, 9, 9)
    player.type_text("Embassy duellist")
    player.click_widget("Heart +1")
    player.click_widget("You are hurt")
    assert player.find_widget("Harm").value() == 2
    player.press_keys("Return")
    assert (player.find_widget("Health").value(), player.find_widget("Momentum").value()) == (3, 1)
    assert player.window.moves.list.rows[1].text == "Hex"
    player.load_dice(6, 1, 2, 6, 1, 2, 3, 4)
    player.click_widget("Hex", player.window.central_tabs.fight)
    player.click_widget("Power +2")
    player.click_widget("Use the opening")
    assert player.find_widget("Anton Weiss", player.window.central_tabs.fight).isChecked()
    player.click_widget("Curse", player.window.central_tabs.fight)
    player.press_keys("1")
    player.click_widget("End", player.window.central_tabs.fight)
    player.press_keys("Return")
    assert not player.window.central_tabs.fight.isVisible()

    player.press_keys("Ctrl+Tab")
    player.load_dice(2, 7)
    player.click_widget("Solve")
    player.press_keys("Return")
    player.click_widget("Press on")
    assert [agent.xp for agent in player.game.list_agents()] == [2, 2]
    assert player.find_widget("Archive").text() == "Archive (2)"
    game, journal = player.game, player.journal
    player.type_text("Case closed, for n")

    player.restart_app()
    assert (player.game, player.journal[:-1], player.agent.name) == (game, journal, "Ruth Okafor")
    assert player.find_widget("Journal").list_visible_entries()[-1].text == "Case closed, for n"
    player.trigger_menu_action("Undo Typing")
    player.trigger_menu_action("Undo Solve the Mystery")
    assert player.find_widget(mystery.name).value() == 32
