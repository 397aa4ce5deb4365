extends Node3D
## The players. All that passes between processes is a share code, and then where each one stands.

const PLAYER := preload("res://player.tscn")
const LOOPBACK := "127.0.0.1"

## The port that this process hosts on or has joined.
var port := 0
var me: KKHPerson


func _ready() -> void:
	# That renderer adds a light with shadows in sRGB, which makes it far brighter.
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		$Sun.light_energy *= 0.2


## With a port of 0, the host takes any that is free.
func enter(code: String, at_port: int, join: bool) -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	var error := peer.create_client(LOOPBACK, at_port) if join else peer.create_server(at_port, 8)
	if error == OK:
		port = at_port if join else peer.host.get_local_port()
		multiplayer.multiplayer_peer = peer
	multiplayer.peer_connected.connect(func(id: int) -> void: _introduce.rpc_id(id, me.code))
	multiplayer.peer_disconnected.connect(_remove_player)
	me = _add_player(multiplayer.get_unique_id(), KKHLook.from_code(code))
	me.position.x = 1.2 if join else 0.0
	me.get_node("Face").target = $Orbit/Camera


func get_player(id: int) -> KKHPerson:
	return $Players.get_node_or_null(str(id))


func _process(delta: float) -> void:
	if not me:
		return
	var input := Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).rotated(Vector3.UP, $Orbit.rotation.y)
	var clip := &"idle"
	if input and not me.get_node("Ragdoll").limbs:
		clip = &"run" if Input.is_key_pressed(KEY_SHIFT) else &"walk"
		me.rotation.y = rotate_toward(me.rotation.y, atan2(input.x, input.z), 8.0 * delta)
		me.position += me.basis.z * me.get_ground_speed(clip) * delta
	me.animation = clip
	$Orbit.position = me.position + Vector3.UP * 1.1
	if multiplayer.get_peers():
		_stand.rpc(me.position, me.rotation.y, clip)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask:
		$Orbit.rotation.y -= event.relative.x * 0.006
		$Orbit.rotation.x = clampf($Orbit.rotation.x - event.relative.y * 0.006, -1.2, 0.2)
	if event is not InputEventKey or not event.pressed or event.echo:
		return
	match event.physical_keycode:
		KEY_T:
			_talk.rpc()
		KEY_F:
			_fall_or_rise.rpc()
		KEY_J:
			_start_second_player()


func _axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))


func _start_second_player() -> void:
	var arguments := ["--", "--join", "--port=%d" % port, "--code=" + KKHLook.random(randi()).code]
	if OS.has_feature("editor"):
		arguments = ["--path", ProjectSettings.globalize_path("res://")] + arguments
	OS.create_instance(arguments)


func _add_player(id: int, look: KKHLook) -> KKHPerson:
	var player: KKHPerson = PLAYER.instantiate()
	player.name = str(id)
	player.look = look
	$Players.add_child(player)
	return player


func _remove_player(id: int) -> void:
	if get_player(id):
		get_player(id).queue_free()


func _get_sender() -> KKHPerson:
	return get_player(multiplayer.get_remote_sender_id())


@rpc("any_peer", "reliable")
func _introduce(code: String) -> void:
	# The code is a stranger's: it may be damaged, or outside this game's limits.
	var look := KKHLook.from_code(code)
	if look and look.constrain() == OK and not _get_sender():
		_add_player(multiplayer.get_remote_sender_id(), look).get_node("Face").target = $Orbit/Camera


@rpc("any_peer", "unreliable_ordered")
func _stand(place: Vector3, heading: float, clip: StringName) -> void:
	var player := _get_sender()
	if player and place.is_finite() and is_finite(heading) and clip in [&"idle", &"walk", &"run"]:
		player.position = place
		player.rotation.y = heading
		player.animation = clip


@rpc("any_peer", "call_local", "reliable")
func _talk() -> void:
	if _get_sender():
		var face: KKHFace = _get_sender().get_node("Face")
		face.feel("happy", 0.5)
		face.say(KKHSpeech.from_text("Good morning! What a busy place this is."))
		await face.finished_speaking
		face.calm()


@rpc("any_peer", "call_local", "reliable")
func _fall_or_rise() -> void:
	var player := _get_sender()
	if player and player.bake:
		var ragdoll: KKHRagdoll = player.get_node("Ragdoll")
		if ragdoll.limbs:
			ragdoll.stand()
		else:
			ragdoll.fall(player.basis.z * player.get_ground_speed(player.animation))
