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
