extends "suite.gd"
## The nodes that go under a person. Run it with --fixed-fps 60.

var code: String = expected("person").code


func test_sockets_follow_the_sliders_and_the_pose() -> void:
	var person := add_person(code, {"animation": &""})
	var sockets: Array[KKHSocket] = [KKHSocket.new(), KKHSocket.new()]
	sockets[0].place = KKHSocket.Place.HEAD
	sockets.map(person.add_child)
	for height: float in [0.2, 0.9]:
		person.look.set_slider("macrodetails-height/Height", height)
		await settle(person)
		await person.skeleton_updated
		expect_at_most(
			100.0 * absf(sockets[0].position.y - person.measure().bounds_max.y), 1.0, "cm from the crown"
		)
		expect(sockets[0].basis.is_equal_approx(Basis.IDENTITY), "it has the model's axes")
	person.animation = &"run"
	for frame: int in 30:
		await person.skeleton_updated
	var tip := person.get_bone_global_pose(person.find_bone("RightMiddleDistal")).origin
	expect_at_most(
		100.0 * tip.distance_to(sockets[1].position), 4.0, "cm from the grip to a finger's last joint"
	)


func test_a_fist_fits_the_mesh_that_it_carries() -> void:
	var person := add_person(code, {"animation": &"idle"})
	var socket := KKHSocket.new()
	person.add_child(socket)
	await settle(person)
	var gaps: Array[float] = []
	for radius: float in [0.012, 0.035]:
		var handle := MeshInstance3D.new()
		handle.mesh = CapsuleMesh.new()
		handle.mesh.radius = radius
		socket.add_child(handle)
		for frame: int in 3:
			await person.skeleton_updated
		var tip := person.get_bone_global_pose(person.find_bone("RightMiddleDistal")).origin
		gaps.append(((socket.transform.inverse() * tip) * Vector3(1.0, 0.0, 1.0)).length() - radius)
		socket.remove_child(handle)
		handle.queue_free()
	expect(gaps.min() > 0.003, "the finger is outside a thin handle and a thick one")
	expect_at_most(100.0 * gaps.max(), 1.8, "cm from the handle to a finger's last joint")


func test_the_face_lives() -> void:
	var person := add_person(code, {"face_shapes": true})
	var face := KKHFace.new()
	face.target = Node3D.new()
	face.target.position = Vector3(2.0, 1.5, 1.5)
	stage.add_child(face.target)
	person.add_child(face)
	face.feel("happy")
	await settle(person)
	var most := await _watch(person, ["eyeBlinkLeft", "mouthSmileLeft", "viseme_PP"], 600)
	expect(most[0] > 0.9 and most[1] > 0.2 and most[2] == 0.0, "it blinks and smiles: %s" % [most])
	var ahead := person.get_bone_global_pose(person.find_bone("Head")).basis.z
	expect(ahead.x > 0.3, "the head turns to the target")
	expect(face.feel("peckish") == ERR_DOES_NOT_EXIST and take_errors() != "", "an unknown emotion")
	face.calm()
	face.say(KKHSpeech.from_text("Mum made a map.", 1.0))
	most = await _watch(person, ["viseme_PP"], 70)
	expect(most[0] > 0.95 and not face.is_speaking(), "the lips close on m, and the speech ends")

	# A hum between two silences.
	var sound := AudioStreamWAV.new()
	var samples := PackedByteArray()
	for at: int in 33075:
		samples.append(
			roundi(60.0 * sin(at * 0.1) + 30.0 * sin(at * 0.2)) if at > 11025 and at < 22050 else 0
		)
	sound.data = samples
	var heard := KKHSpeech.from_audio(sound)
	var voiced := heard.get_keys().filter(
		func(key: Dictionary) -> bool: return key.viseme != KKHSpeech.Viseme.SIL
	)
	expect(voiced and absf(voiced[0].start - 0.25) < 0.1, "audio moves the mouth when it sounds")
	expect(
		KKHSpeech.from_visemes(heard.get_keys(), heard.duration).get_keys() == heard.get_keys(),
		"keys can be stored"
	)


func test_a_ragdoll_comes_to_rest() -> void:
	var ground := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(40.0, 2.0, 40.0)
	ground.position.y = -1.0
	ground.add_child(collider)
	stage.add_child(ground)
	var ragdolls: Array[KKHRagdoll] = []
	for index: int in 4:
		var settings := {
			"animation": &"walk",
			"position": Vector3(4.0 * index, 0.05, 0.0),
			"rotation": Vector3(0.0, index * 1.5, 0.0)
		}
		ragdolls.append(KKHRagdoll.new())
		var person := add_person(code, settings)
		person.add_child(ragdolls[-1])
		person.bake_now()
	await physics_frame
	for ragdoll: KKHRagdoll in ragdolls:
		expect(ragdoll.fall(Vector3(0.0, 0.0, 1.5)) == OK and ragdoll.limbs.size() == 16, "16 limbs")
	for frame: int in 420:
		await physics_frame
	var worst := {"speed": 0.0, "head": 0.0, "backwards": -180.0}
	for ragdoll: KKHRagdoll in ragdolls:
		var person: KKHPerson = ragdoll.get_parent()
		await person.skeleton_updated
		for limb: PhysicalBone3D in ragdoll.limbs.values():
			worst.speed = maxf(worst.speed, limb.linear_velocity.length())
		worst.head = maxf(worst.head, person.get_bone_global_pose(person.find_bone("Head")).origin.y)
		# In the profile's axes, knees and elbows flex about +X from their rest.
		for title: String in ["LeftLowerLeg", "RightLowerLeg", "LeftLowerArm", "RightLowerArm"]:
			var bone := person.find_bone(title)
			var along := person.get_bone_rest(bone).basis.inverse() * person.get_bone_pose(bone).basis.y
			worst.backwards = maxf(worst.backwards, -rad_to_deg(atan2(along.z, along.y)))
	expect_at_most(worst.speed, 0.1, "m/s after 7 s")
	expect_at_most(worst.head, 0.5, "m from the floor to the head")
	expect_at_most(worst.backwards, 10.0, "degrees that a knee or an elbow bends backwards")
	ragdolls[0].stand()
	await ragdolls[0].get_parent().skeleton_updated
	expect(ragdolls[0].get_parent().get_bone_global_pose(6).origin.y > 1.2, "and stands again")


# The greatest weight that each blend shape has on the mesh.
func _watch(person: KKHPerson, shapes: Array, frames: int) -> Array:
	var most := shapes.map(func(_shape: String) -> float: return 0.0)
	for frame: int in frames:
		await person.skeleton_updated
		for at: int in shapes.size():
			most[at] = maxf(most[at], person.get_mesh_instances()[1].get("blend_shapes/" + shapes[at]))
	return most
