extends Node3D
## A hundred people who stroll round the square. The seeds are fixed, so every process has the same ones.

const COUNT := 100


func _ready() -> void:
	var near := KKHBudget.named(KKHBudget.Preset.MOBILE)
	near.texture_bytes = 1_500_000
	near.flags |= KKHBudget.LEAN
	near.distance = 9.0
	var levels: Array[KKHBudget] = [near, KKHBudget.named(KKHBudget.Preset.CROWD)]
	for index: int in COUNT:
		var person := KKHPerson.new()
		person.budgets = levels
		person.look = KKHLook.random(index)
		person.animation = &"idle" if index % 6 == 0 else &"walk"
		# A sunflower's spiral spreads them evenly, and gives each a ring of their own.
		var angle := index * 2.4
		person.position = Vector3(sin(angle), 0.0, cos(angle)) * (2.5 + 0.16 * index)
		person.rotation.y = angle + _get_direction(person) * PI / 2.0
		person.baked.connect(func() -> void: person.player.advance(angle))
		add_child(person)


func _process(delta: float) -> void:
	for person: KKHPerson in get_children():
		var step := person.get_ground_speed(&"walk") * delta if person.animation == &"walk" else 0.0
		var turn := _get_direction(person) * step / person.position.length()
		person.transform = person.transform.rotated(Vector3.UP, turn).orthonormalized()


# Bands of rings go opposite ways.
func _get_direction(person: KKHPerson) -> float:
	return 1.0 if floori(person.position.length() / 3.3) % 2 == 0 else -1.0
