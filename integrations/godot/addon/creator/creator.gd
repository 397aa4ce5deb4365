class_name KKHCreator
extends PanelContainer
## The character creator. Add [code]creator.tscn[/code] to a scene, and connect [signal done].
##
## Its tabs and controls all come from the library's model. It has no theme of its own.

signal done(look: KKHLook)

const Cast := preload("cast.gd")
const Photographer := preload("photographer.gd")
const Row := preload("row.gd")
const Stage := preload("stage.gd")

const _EVERY_TAB := -1
const _CAST_TAB := -2
const _NOTE_SECONDS := 6.0

## With none, any adult.
@export var limits: KKHLimits
## Who to begin with if there is no save.
@export var start: KKHLook
## Read at the start and written by Done, with the cast beside it. Leave it empty for no files.
@export var save_path := "user://player1.kkhuman"
## A .kkhwords file with another language, such as the es.kkhwords beside this script.
@export_file_path("*.kkhwords") var words_path := ""

## The model, for [KKHNative]'s creator calls. Call [method edited] after any that edits.
var model: KKHNative
var photographer := Photographer.new()

var _tabs: Array
var _tab := 0
var _listed: Array
var _rows: Dictionary[int, Row]
var _is_new_page := true
var _is_stale := true
var _note_number := 0
var _note_left := 0.0

@onready var stage: Stage = %Stage


func _ready() -> void:
	var library := KKHLibrary.get_shared()
	var options := {"save_path": ProjectSettings.globalize_path(save_path), "seed": randi(), "limits": limits}
	model = KKHNative.creator_create(library.pack, library.assets, start.handle if start else null, options)
	if not model:
		KKHLibrary.report()
		set_process(false)
		return
	if words_path:
		_load_words()
	add_child(photographer)
	stage.open(self)
	(%Cast as Cast).open(self)
	_list_tabs()
	_connect_buttons()
	resized.connect(_lay_out)
	_lay_out()
	show_tab(0)
	%Tabs.grab_focus()


func _process(delta: float) -> void:
	var changes := KKHNative.creator_update(model, delta)
	if changes:
		stage.show_changes(changes)
	else:
		show_note(KKHNative.last_message())
	if _is_stale or changes.get("rebuilt"):
		_refresh()
	_note_left -= delta
	%Note.modulate.a = clampf(_note_left, 0.0, 1.0)


func _shortcut_input(event: InputEvent) -> void:
	var keys := {&"ui_undo": %Undo, &"ui_redo": %Redo, &"ui_copy": %Copy, &"ui_paste": %Paste}
	for action: StringName in keys:
		if is_visible_in_tree() and event.is_action_pressed(action, true, true):
			keys[action].pressed.emit()
			accept_event()


## The look as it is now.
func get_code() -> String:
	return KKHNative.creator_info(model).get("code", "")


## Shows the result of an edit, or why it failed. The player is told, and not the log.
func edited(error: int = OK) -> void:
	_is_stale = true
	if error != OK:
		show_note(KKHNative.last_message())


func show_note(text: String) -> void:
	%Note.text = text
	_note_left = _NOTE_SECONDS


func show_tab(tab: int) -> void:
	_tab = tab
	_is_new_page = true
	%Search.text = ""
	%Scroll.scroll_vertical = 0
	for item: int in %Tabs.item_count:
		if %Tabs.get_item_metadata(item) == tab:
			%Tabs.select(item)
	if tab >= 0:
		stage.show_view(_tabs[tab].view)
	edited(KKHNative.creator_uncover(model, -1))
	_refresh()


## Opens a control's tab, and scrolls to it.
func show_control(control: int) -> void:
	show_tab(KKHNative.creator_control(model, control).tab)
	if control in _rows:
		_rows[control].reveal()


func translate(english: String) -> String:
	return KKHNative.creator_translate(model, english)


func _load_words() -> void:
	var bytes := KKHLibrary.read(words_path)
	if bytes and KKHNative.creator_load_words(model, bytes):
		KKHLibrary.report(words_path)
	for button: Button in find_children("*", "Button"):
		button.text = translate(button.text)
	for field: LineEdit in find_children("*", "LineEdit"):
		field.placeholder_text = translate(field.placeholder_text)


func _list_tabs() -> void:
	var list: ItemList = %Tabs
	var group := ""
	_tabs = KKHNative.creator_tabs(model)
	for tab: int in _tabs.size():
		if _tabs[tab].group != group:
			group = _tabs[tab].group
			list.set_item_disabled(list.add_item(group.to_upper(), null, false), true)
		list.set_item_metadata(list.add_item(_tabs[tab].label), tab)
		if tab == 0 and KKHNative.creator_info(model).cast_path:
			list.set_item_metadata(list.add_item(translate("Cast")), _CAST_TAB)
	list.item_selected.connect(func(item: int) -> void: show_tab(list.get_item_metadata(item)))


func _connect_buttons() -> void:
	%Undo.pressed.connect(func() -> void: _is_stale = KKHNative.creator_undo(model) or _is_stale)
	%Redo.pressed.connect(func() -> void: _is_stale = KKHNative.creator_redo(model) or _is_stale)
	%Random.pressed.connect(func() -> void: edited(KKHNative.creator_randomise(model, _EVERY_TAB)))
	%RandomTab.pressed.connect(func() -> void: edited(KKHNative.creator_randomise(model, _tab)))
	%ResetTab.pressed.connect(func() -> void: edited(KKHNative.creator_reset_tab(model, _tab)))
	%Copy.pressed.connect(func() -> void: DisplayServer.clipboard_set(get_code()))
	%Paste.pressed.connect(
		func() -> void: edited(KKHNative.creator_paste(model, DisplayServer.clipboard_get()))
	)
	%Search.text_changed.connect(_on_search.unbind(1))
	%Done.pressed.connect(_finish)
	for toggle: Button in [%Mirror, %HideHair, %HideClothes]:
		toggle.pressed.connect(_apply_toggles)


func _on_search() -> void:
	_is_new_page = true
	edited()


func _apply_toggles() -> void:
	KKHNative.creator_set_mirrored(model, %Mirror.button_pressed)
	KKHNative.creator_hide(model, int(%HideHair.button_pressed) | int(%HideClothes.button_pressed) << 1)
	edited()


func _lay_out() -> void:
	var upright := size.y > size.x
	%Columns.vertical = upright
	%Side.custom_minimum_size.x = 0.0 if upright else clampf(0.44 * size.x, 420.0, 640.0)


func _refresh() -> void:
	_is_stale = false
	var info := KKHNative.creator_info(model)
	%Undo.disabled = not info.can_undo
	%Redo.disabled = not info.can_redo
	%Mirror.button_pressed = info.mirrored
	%HideHair.button_pressed = info.hidden & 1 != 0
	%HideClothes.button_pressed = info.hidden & 2 != 0
	if info.note_number != _note_number:
		_note_number = info.note_number
		show_note(info.note)
	var search: String = %Search.text.strip_edges()
	%Cast.visible = _tab == _CAST_TAB and not search
	%Scroll.visible = not %Cast.visible
	%RandomTab.disabled = _tab < 0 or search
	%ResetTab.disabled = %RandomTab.disabled
	if %Cast.visible:
		(%Cast as Cast).refresh()
		return
	var listed := KKHNative.creator_list(model, _EVERY_TAB if search else _tab, search)
	if listed != _listed or _is_new_page:
		_list_controls(listed, search)
	_is_new_page = false
	for row: Row in _rows.values():
		row.refresh()


# On the same page, rows that stay are the same nodes, so that one in the player's hand is not let go.
func _list_controls(listed: Array, search: String) -> void:
	_listed = listed
	for control: int in _rows.keys():
		if _is_new_page or control not in listed:
			_rows[control].get_parent().remove_child(_rows[control])
			_rows[control].queue_free()
			_rows.erase(control)
	var sections: Dictionary[String, FoldableContainer] = {}
	for section: FoldableContainer in %Controls.get_children():
		if section.get_child(0).get_child_count():
			sections[section.title] = section
		else:
			%Controls.remove_child(section)
			section.queue_free()
	var counts: Dictionary[String, int] = {}
	for control: int in listed:
		var source := KKHNative.creator_control(model, control)
		var tab: Dictionary = _tabs[source.tab]
		var title: String = "%s: %s" % [tab.label, source.section] if search else source.section
		if title not in sections:
			sections[title] = _add_section(title, tab.paged and not search and not counts.is_empty())
		if title not in counts:
			%Controls.move_child(sections[title], counts.size())
		if control not in _rows:
			_rows[control] = Row.new(self, control, search)
			sections[title].get_child(0).add_child(_rows[control])
		counts[title] = counts.get(title, 0) + 1
		_rows[control].get_parent().move_child(_rows[control], counts[title] - 1)


func _add_section(title: String, folded: bool) -> FoldableContainer:
	var section := FoldableContainer.new()
	section.title = title
	section.folded = folded
	section.add_child(VBoxContainer.new())
	%Controls.add_child(section)
	return section


func _finish() -> void:
	var error := KKHNative.creator_save(model) if save_path else 0
	edited(error)
	if error == OK:
		done.emit(KKHLook.from_code(get_code()))
