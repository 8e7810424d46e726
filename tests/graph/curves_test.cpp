// The nodes that make curves, and what the other nodes do with them.
#include "geometry/curves.h"

#include "scenes.h"
#include "support/scratch_folder.h"

namespace rumple::graph {
namespace {

using Polylines = std::vector<std::vector<std::uint32_t>>;

Mesh curves_from(const std::string& nodes, int frame = 0) {
    return joined_mesh(surface_parts(frame_of(nodes, frame).surfaces));
}

Polylines polylines_of(const Mesh& mesh) {
    Polylines lines;
    const Curves& curves = mesh.faces->curves;
    for (std::size_t k = 0; k < curves.size(); ++k)
        lines.emplace_back(curves[k].begin(), curves[k].end());
    return lines;
}

const std::string bent_wire =
    R"("wire": {"type": "curve", "through": [[0, 0, 0], [3, 0, 0], [3, 1, 0]], "points": 5})";
const std::string square_wire = R"("wire": {"type": "curve", "closed": true,
    "through": [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 0]]})";

std::string wire_into(const std::string& node) {
    return bent_wire + R"(, "next": {"in": "wire", "type": )" + node + "}";
}

TEST(CurveNode, SpacesItsPointsEvenlyAlongItsPlaces) {
    const Mesh open = curves_from(bent_wire);
    EXPECT_EQ(open.points,
              (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {3, 1, 0}}));
    EXPECT_EQ(polylines_of(open), (Polylines{{0, 1, 2, 3, 4}}));
    EXPECT_EQ(*open.attributes.at("root"), (std::vector<double>{1, 0, 0, 0, 0}));
    EXPECT_EQ(*open.attributes.at("along"), (std::vector<double>{0, 0.25, 0.5, 0.75, 1}));
    EXPECT_EQ(polylines_of(curves_from(square_wire)), (Polylines{{0, 1, 2, 3, 0}}));
    const Mesh ring = curves_from(R"("wire": {"type": "curve", "closed": true, "points": 6,
        "through": [[0, 0, 0], [3, 0, 0], [3, 4, 0]]})");
    ASSERT_EQ(ring.points.size(), 6U);
    EXPECT_TRUE(near(ring.points[5], {1.2, 1.6, 0}));
}

TEST(CurveNode, BadCurvesAreRefusedByPlace) {
    const auto curve = [](const std::string& more) {
        return R"("c": {"type": "curve", )" + more + "}";
    };
    EXPECT_TRUE(refuses(curve(R"("through": [[0, 0, 0]])"), "c.through: a curve needs 2"));
    EXPECT_TRUE(refuses(curve(R"("through": [[1, 0, 0], [1, 0, 0]])"), "no length"));
    EXPECT_TRUE(refuses(curve(R"("through": [[0, 0, 0], [1, 0, 0]], "closed": true)"), "needs 3"));
    const auto mesh = [](const std::string& curves) {
        return R"("m": {"type": "mesh", "points": [[0, 0, 0], [1, 0, 0]], "curves": )" + curves +
               "}";
    };
    EXPECT_EQ(polylines_of(curves_from(mesh("[[1, 0]]"))), (Polylines{{1, 0}}));
    EXPECT_TRUE(refuses(mesh("[[0, 1], [0, 2]]"), "m.curves: curve 1 names point 2"));
    EXPECT_TRUE(refuses(mesh("[[0]]"), "curve 0 has 1 points"));
    EXPECT_TRUE(refuses(mesh("[[0, 0]]"), "twice running"));
}

TEST(Strands, GrowStraightOutOfAnExactSphereAlsoOnceItIsABodyOrMirrored) {
    for (const std::string between :
         {R"("merge")", R"("collider")", R"("transform", "scale": -1)"}) {
        const Mesh hair = curves_from(R"("ball": {"type": "sphere", "segments": 8},
            "head": {"in": "ball", "type": )" +
                                      between + R"(},
            "hair": {"type": "strands", "in": "head", "count": 77, "length": 0.2, "points": 5})");
        ASSERT_EQ(hair.faces->curves.size(), 77U);
        ASSERT_EQ(hair.points.size(), 77U * 5);
        EXPECT_EQ(hair.faces->size(), 0U);
        for (std::size_t k = 0; k < hair.points.size(); ++k) {
            const double along = static_cast<double>(k % 5) / 4;
            ASSERT_TRUE(
                near(hair.points[k], normalized(hair.points[k - k % 5]) * (0.5 + 0.2 * along)));
            ASSERT_EQ((*hair.attributes.at("along"))[k], along);
            ASSERT_EQ((*hair.attributes.at("root"))[k], along == 0);
        }
    }
}

TEST(Strands, RideOnWhatTurnsAndKeepTheirLengthOnWhatDeforms) {
    const std::string turning = R"("ball": {"type": "icosphere"},
        "head": {"type": "transform", "in": "ball", "rotate": {"keys": [[0, [0, 0, 0]], [1, [0, 0, 90]]]}},
        "hair": {"type": "strands", "in": "head"})";
    const Mesh first = curves_from(turning), last = curves_from(turning, 60);
    for (std::size_t k = 0; k < first.points.size(); ++k) {
        const auto [x, y, z] = first.points[k];
        ASSERT_TRUE(near(last.points[k], {-y, x, z}, 1e-9));
    }
    const Mesh sloping = curves_from(R"("sheet": {"type": "grid", "points": 4},
        "slope": {"type": "expression", "in": "sheet", "y": "t * x"},
        "hair": {"type": "strands", "in": "slope", "points": 2})",
                                     60);
    for (std::size_t k = 0; k < sloping.points.size(); k += 2) {
        ASSERT_NEAR(sloping.points[k].y, sloping.points[k].x, 1e-9);
        ASSERT_TRUE(
            near(sloping.points[k + 1] - sloping.points[k], normalized(Vec3{-1, 1, 0}) * 0.1));
    }
}

TEST(Strands, TakeTheirPlacesLengthsAndAttributesFromPaint) {
    const auto groom = [](const std::string& more) {
        return R"("sheet": {"type": "grid", "points": 3},
            "paint": {"type": "attribute", "in": "sheet", "name": "tall", "value": "x + 0.5 + t"},
            "front": {"type": "attribute", "in": "paint", "name": "front", "value": "z > 0"},
            "hair": {"type": "strands", "in": "front", "points": 2, )" +
               more + "}";
    };
    const std::string painted =
        R"("length": {"attribute": "tall"}, "density": {"attribute": "front"})";
    const Mesh hair = curves_from(groom(painted), 60);
    ASSERT_EQ(hair.points.size(), 200U);
    for (std::size_t k = 1; k < 200; k += 2) {
        const Vec3& tip = hair.points[k];
        ASSERT_GE(tip.z, 0);
        ASSERT_NEAR(tip.y, tip.x + 0.5, 1e-9);
        ASSERT_NEAR((*hair.attributes.at("tall"))[k], tip.x + 1.5, 1e-9);
    }
    EXPECT_EQ(curves_from(groom(R"("seed": 1)")).points, curves_from(groom(R"("seed": 1)")).points);
    EXPECT_NE(curves_from(groom(R"("seed": 1)")).points, curves_from(groom(R"("seed": 2)")).points);
    EXPECT_TRUE(refuses(groom(R"("length": 0)"), "no area on which"));
    EXPECT_TRUE(refuses(R"("s": {"type": "box"},
        "hair": {"type": "strands", "in": "s", "count": 1e6, "points": 100})",
                        "hair.count"));
    EXPECT_TRUE(refuses(bent_wire + R"(, "hair": {"type": "strands", "in": "wire"})", "no faces"));
}

TEST(Curves, PassThroughNodesThatMoveOrPaintPoints) {
    for (const std::string node :
         {R"("transform", "scale": 2)", R"("normals")", R"("split")",
          R"("material", "opacity": 0.5)", R"("group", "select": {"group": "root"})",
          R"("attribute", "name": "a", "value": "along")", R"("noise", "direction": "y")",
          R"("expression", "z": "x")", R"("random_attribute")"}) {
        const Mesh mesh = curves_from(wire_into(node));
        EXPECT_EQ(polylines_of(mesh), (Polylines{{0, 1, 2, 3, 4}})) << node;
        EXPECT_EQ(mesh.attributes.at("along")->at(2), 0.5) << node;
    }
    const Mesh copies = curves_from(bent_wire + R"(, "spots": {"type": "grid", "points": 2},
        "copies": {"type": "copy_to_points", "in": ["wire", "spots"]})");
    EXPECT_EQ(polylines_of(copies).at(3), (std::vector<std::uint32_t>{15, 16, 17, 18, 19}));
    const Mesh wrapped = curves_from(bent_wire + R"(,
        "box": {"type": "box", "center": {"keys": [[0, [0, 0, 0]], [1, [0, 0, 2]]]}},
        "wrap": {"type": "wrap", "in": ["wire", "box"]})",
                                     60);
    EXPECT_EQ(polylines_of(wrapped), (Polylines{{0, 1, 2, 3, 4}}));
    EXPECT_TRUE(near(wrapped.points[4], {3, 1, 2}, 1e-9));
    EXPECT_TRUE(refuses(bent_wire + R"(, "n": {"type": "noise", "in": "wire"})",
                        "n.direction: curves have no normal"));
}

TEST(Curves, ExtractKeepsRunsOfSegments) {
    const auto extract = [](const std::string& wire, const std::string& select) {
        return wire + R"(, "part": {"type": "extract", "in": "wire", "select": )" + select + "}";
    };
    EXPECT_EQ(polylines_of(curves_from(extract(bent_wire, R"({"points": [0, 1, 3, 4]})"))),
              (Polylines{{0, 1}, {2, 3}}));
    EXPECT_EQ(polylines_of(curves_from(extract(square_wire, R"({"points": [3, 0, 1]})"))),
              (Polylines{{2, 0, 1}}));
    EXPECT_EQ(polylines_of(curves_from(extract(square_wire, R"({"where": "1"})"))),
              (Polylines{{0, 1, 2, 3, 0}}));
    const Mesh rest = curves_from(extract(bent_wire, R"({"where": "x < 2.5"}, "invert": true)"));
    EXPECT_EQ(rest.points, (std::vector<Vec3>{{2, 0, 0}, {3, 0, 0}, {3, 1, 0}}));
    EXPECT_TRUE(refuses(extract(bent_wire, R"({"group": "root"})"), "no face or segment is left"));
}

TEST(Curves, SubdivideRoundsThemAndRemeshCutsThemEvenly) {
    const Mesh open = curves_from(bent_wire + R"(, "fine": {"type": "subdivide", "in": "wire"})");
    EXPECT_EQ(polylines_of(open), (Polylines{{0, 5, 1, 6, 2, 7, 3, 8, 4}}));
    EXPECT_TRUE(near(open.points[3], {2.875, 0.125, 0}));
    EXPECT_TRUE(near(open.points[4], {3, 1, 0}));
    EXPECT_EQ(open.attributes.at("along")->at(8), 0.875);
    // A cubic B-spline passes through (before + 4 own + after) / 6.
    const Mesh ring =
        curves_from(square_wire + R"(, "fine": {"type": "subdivide", "in": "wire", "levels": 8})");
    EXPECT_EQ(ring.points.size(), 1024U);
    EXPECT_TRUE(near(ring.points[0], {1.0 / 6, 1.0 / 6, 0}, 1e-5));

    const Mesh even =
        curves_from(square_wire + R"(, "even": {"type": "remesh", "in": "wire", "edge": 0.26})");
    ASSERT_EQ(even.points.size(), 15U);
    EXPECT_TRUE(is_closed(even.faces->curves[0]));
    EXPECT_TRUE(near(even.points[4], {1, 1.0 / 15, 0}));
    EXPECT_TRUE(refuses(bent_wire + R"(, "r": {"type": "remesh", "in": "wire", "edge": 1e-6},
        "s": {"type": "subdivide", "in": "r", "levels": 10})",
                        "limit"));
}

TEST(Curves, AloneMakeNoBodyOfFaces) {
    for (const std::string type : {"cloth", "soft", "rigid", "collider", "springs"}) {
        EXPECT_TRUE(refuses(wire_into(quote(type)),
                            "next.in: the input has only curves, and a " + type +
                                " node needs faces; simulate curves with a rod node"));
    }
}

TEST(Curves, StrayLinesInAFileChangeNothingOfItsCloth) {
    const rumple::testing::ScratchFolder folder;
    const std::string sheet = "v 0 1 0\nv 1 1 0\nv 1 1 1\nv 0 1 1\nv 0.5 1.1 0.5\nf 1 2 3 4\n";
    for (const std::string node :
         {R"("merge")", R"("subdivide", "levels": 2)", R"("split")", R"("remesh", "edge": 0.3)",
          R"("extract", "select": {"where": "1"})"}) {
        const auto fallen = [&](const std::string& text) {
            return curves_from(R"("file": {"type": "file", "path": )" +
                                   quote(folder.write("sheet.obj", text).string()) + R"(},
                "next": {"in": "file", "type": )" +
                                   node + R"(},
                "cloth": {"type": "cloth", "in": "next", "pin": {"where": "z < 0.01"}},
                "sim": {"type": "simulate", "in": "cloth"})",
                               6);
        };
        const Mesh plain = fallen(sheet), lined = fallen(sheet + "l 1 3 5\n");
        EXPECT_EQ(lined.faces->curves.size(), 1U) << node;
        ASSERT_EQ(lined.faces->corners, plain.faces->corners) << node;
        for (const std::uint32_t point : plain.faces->corners)
            ASSERT_EQ(lined.points[point], plain.points[point]) << node;
    }
}

TEST(Curves, StrayLinesInAFileChangeNothingOfItsSolid) {
    const rumple::testing::ScratchFolder folder;
    const std::string spike =
        "v 0 0 0\nv 1 0.1 0\nv 0 1 0\nv 0 0.1 1\nv 0.3 1.5 0.3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 "
        "4\n";
    for (const std::string node : {R"("rigid")", R"("soft", "cell": 0.5)", R"("collider")"}) {
        const auto fallen = [&](const std::string& text) {
            return curves_from(R"("file": {"type": "file", "path": )" +
                                   quote(folder.write("spike.obj", text).string()) + R"(},
                "body": {"in": "file", "type": )" +
                                   node + R"(},
                "ball": {"type": "sphere", "radius": 0.2, "center": [0.15, 1.25, 0.15]},
                "falling": {"type": "rigid", "in": "ball"}, "floor": {"type": "ground"},
                "sim": {"type": "simulate", "in": ["body", "falling", "floor"]})",
                               15);
        };
        const Mesh lined = fallen(spike + "l 3 5\n");
        EXPECT_EQ(lined.faces->curves.size(), 1U) << node;
        EXPECT_EQ(lined.points, fallen(spike).points) << node;
    }
}

}  // namespace
}  // namespace rumple::graph
