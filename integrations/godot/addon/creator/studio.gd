extends Node3D
## A camera that orbits a figure, and lights that turn with it.

var camera := Camera3D.new()

var _turntable := Node3D.new()
var _lights: Array[DirectionalLight3D]


func _init() -> void:
	camera.near = 0.05
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	add_child(camera)
	add_child(_turntable)
	for index: int in 3:
		_lights.append(DirectionalLight3D.new())
		_turntable.add_child(_lights[index])


## One of the model's lightings.
func light(lighting: Dictionary) -> void:
	camera.environment.ambient_light_color = lighting.sky.lerp(lighting.ground, 0.4).linear_to_srgb()
	for index: int in _lights.size():
		var source: Dictionary = lighting.lights[index]
		_lights[index].rotation = Vector3(-source.pitch, source.yaw, 0.0)
		_lights[index].light_color = source.colour.linear_to_srgb()


## One of the model's cameras.
func frame(view: Dictionary) -> void:
	var turn := Basis.from_euler(Vector3(-view.pitch, view.yaw, 0.0))
	camera.transform = Transform3D(turn, view.target + turn.z * view.distance)
	camera.fov = rad_to_deg(view.field_of_view)
	_turntable.rotation.y = view.yaw
