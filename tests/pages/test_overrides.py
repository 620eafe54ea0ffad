from streamlit.testing.v1 import AppTest


def choices(multi_label):
    import streamlit as st

    from pages.data.overrides import choose_columns
    from semisup_core.files.reading import read_table
    from semisup_core.files.table import ReadOptions, Upload

    upload = Upload("a.csv", b"text,label,extra\nLate,a|b,c\nWet,b,\n")
    guess = read_table(upload, options := ReadOptions(multi_label=multi_label))
    chosen = choose_columns(guess.columns, guess.layout, options, "labeled", "key")
    st.session_state["names"] = read_table(upload, chosen).rows[0].names


def test_the_separator_and_label_columns_are_chosen_for_several_classes():
    app = AppTest.from_function(choices, args=(True,)).run()
    assert app.session_state["names"] == ("a", "b")
    app.selectbox[0].set_value("").run()
    assert app.session_state["names"] == ("a|b",)
    app.selectbox[0].set_value("|").run()
    app.multiselect[1].select("extra").run()
    assert app.session_state["names"] == ("a", "b", "c")


def test_one_class_shows_no_such_choices():
    app = AppTest.from_function(choices, args=(False,)).run()
    (features,) = app.expander
    unfolded = [box for box in (*app.multiselect, *app.selectbox) if box not in list(features)]
    titles = ["Text column (or several, to join)", "Label column", "Id column"]
    assert [box.label for box in unfolded] == titles
