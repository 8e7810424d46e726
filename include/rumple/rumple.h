// The whole public API.
#pragma once

#include <rumple/attachment.h>
#include <rumple/cloth.h>
#include <rumple/collider.h>
#include <rumple/core.h>
#include <rumple/forces.h>
#include <rumple/friction.h>
#include <rumple/hands.h>
#include <rumple/joint.h>
#include <rumple/prox.h>
#include <rumple/rigid.h>
#include <rumple/rod.h>
#include <rumple/running.h>
#include <rumple/shape.h>
#include <rumple/soft.h>
#include <rumple/springs.h>
#include <rumple/water.h>
#include <rumple/world.h>
