// A ragdoll in Bullet, built from the public data as a game would build it.
#include "anatomy/bullet.h"

#include <btBulletDynamicsCommon.h>

#include <BulletDynamics/ConstraintSolver/btGeneric6DofSpring2Constraint.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace
{

btTransform to_bullet(const kkh_transform &from)
{
    return btTransform(btQuaternion(from.rotation[0], from.rotation[1], from.rotation[2], from.rotation[3]),
                       btVector3(from.translation[0], from.translation[1], from.translation[2]));
}

kkh_transform from_bullet(const btTransform &from)
{
    const btVector3 &origin = from.getOrigin();
    const btQuaternion turn = from.getRotation();
    return {
        {origin.x(), origin.y(), origin.z()}, {turn.x(), turn.y(), turn.z(), turn.w()}, {1.0f, 1.0f, 1.0f}};
}

std::unique_ptr<btTypedConstraint> constrain(const kkh_ragdoll_limb &limb, btRigidBody &parent,
                                             btRigidBody &body)
{
    auto joint = std::make_unique<btGeneric6DofSpring2Constraint>(parent, body, to_bullet(limb.parent_pivot),
                                                                  to_bullet(limb.pivot));
    for (int axis = 0; axis < 3; axis++) {
        joint->setLimit(axis, 0.0f, 0.0f);
        joint->setLimit(3 + axis, -limb.limits[axis], limb.limits[axis]);
        joint->enableMotor(3 + axis, true); // it aims to stand still, which is friction
        joint->setMaxMotorForce(3 + axis, limb.friction);
    }
    return joint;
}

} // namespace

float drop_in_bullet(const kkh_ragdoll *ragdoll, kkh_transform *limbs, const float push[3],
                     float most_seconds)
{
    std::vector<std::unique_ptr<btCapsuleShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    std::vector<std::unique_ptr<btTypedConstraint>> constraints;
    btStaticPlaneShape plane(btVector3(0.0f, 1.0f, 0.0f), 0.0f);
    btRigidBody floor(0.0f, nullptr, &plane);
    floor.setFriction(1.0f);
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.getSolverInfo().m_numIterations = 20;
    world.addRigidBody(&floor, 1 << KKH_MAX_RAGDOLL_LIMBS, -1);
    for (uint32_t at = 0; at < ragdoll->limb_count; at++) {
        const kkh_ragdoll_limb &limb = ragdoll->limbs[at];
        shapes.push_back(std::make_unique<btCapsuleShape>(limb.radius, limb.length));
        const btVector3 inertia(limb.inertia, limb.inertia, limb.inertia);
        bodies.push_back(std::make_unique<btRigidBody>(limb.mass, nullptr, shapes[at].get(), inertia));
        btRigidBody &body = *bodies[at];
        body.setCenterOfMassTransform(to_bullet(limbs[at]));
        body.setFriction(0.8f);
        body.setDamping(0.05f, 0.5f);
        body.setSleepingThresholds(0.1f, 1.0f);
        body.setLinearVelocity(
            btVector3(push[0], push[1], push[2]) *
            (limb.rest.translation[1] > ragdoll->limbs[0].rest.translation[1] ? 1.0f : 0.0f));
        world.addRigidBody(&body, 1 << at, static_cast<int>(~limb.ignores & 0x1FFFFU));
        if (limb.parent == KKH_NONE)
            continue;
        constraints.push_back(constrain(limb, *bodies[limb.parent], body));
        world.addConstraint(constraints.back().get());
    }
    const float step = 1.0f / 120.0f;
    int steps = 0;
    const auto is_awake = [](const std::unique_ptr<btRigidBody> &body) { return body->isActive(); };
    for (; static_cast<float>(steps) * step < most_seconds &&
           std::any_of(bodies.begin(), bodies.end(), is_awake);
         steps++)
        world.stepSimulation(step, 0);
    for (uint32_t at = 0; at < ragdoll->limb_count; at++)
        limbs[at] = from_bullet(bodies[at]->getCenterOfMassTransform());
    for (const auto &constraint : constraints)
        world.removeConstraint(constraint.get());
    return static_cast<float>(steps) * step;
}
