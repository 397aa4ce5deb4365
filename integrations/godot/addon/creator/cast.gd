extends VBoxContainer
## The player's named people. The buttons of %Actions are in the order of the model's actions.

enum Action { OPEN, ADD, REPLACE, DUPLICATE, RENAME, DELETE, RESTORE, AS_PARENT }

var _creator: KKHCreator
var _people: Array
# By share code.
var _portraits: Dictionary[String, Texture2D]

@onready var _list: ItemList = %People


func open(creator: KKHCreator) -> void:
	_creator = creator
	for action: int in Action.size():
		%Actions.get_child(action).pressed.connect(_act.bind(action))
	_list.item_selected.connect(_select)
	_list.item_activated.connect(_act.bind(Action.OPEN).unbind(1))
	%PersonName.text_changed.connect(creator.edited.unbind(1))


func refresh() -> void:
	var people := KKHNative.creator_people(_creator.model)
	if people != _people:
		_people = people
		_list.clear()
		for person: Dictionary in people:
			_list.add_item(person.name, _portraits.get(person.code))
	for action: int in Action.size():
		var usable := action == Action.ADD or _list.is_anything_selected()
		if action == Action.RESTORE:
			usable = KKHNative.creator_info(_creator.model).deleted != ""
		if action in [Action.ADD, Action.RENAME] and not %PersonName.text.strip_edges():
			usable = false
		%Actions.get_child(action).disabled = not usable


func _process(_delta: float) -> void:
	for index: int in _people.size() if is_visible_in_tree() else 0:
		var code: String = _people[index].code
		if code not in _portraits and _creator.photographer.is_free(_creator.model):
			_portraits[code] = null
			_creator.photographer.take(KKHNative.creator_portrait(_creator.model, index), _hang.bind(code))


func _hang(portrait: Texture2D, code: String) -> void:
	_portraits[code] = portrait
	for index: int in _people.size():
		_list.set_item_icon(index, _portraits.get(_people[index].code))


func _select(index: int) -> void:
	%PersonName.text = _people[index].name
	_creator.edited()


func _act(action: Action) -> void:
	var chosen := _list.get_selected_items()
	_creator.edited(
		KKHNative.creator_edit_cast(_creator.model, action, chosen[0] if chosen else -1, %PersonName.text)
	)
