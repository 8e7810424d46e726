#include "studio/editing/other_words.h"

#include <array>

namespace rumple::studio {

// From Houdini, Blender, Maya, Marvelous Designer, Unity and Unreal.
std::span<const OtherWords> other_words() {
    static constexpr auto table = std::to_array<OtherWords>({
        {"attach", "stitch,glue,weld,tie,hook,tack,constraint"},
        {"attribute", "wrangle,vertex weight,weight map"},
        {"box", "cube,block"},
        {"cloth", "vellum cloth,ncloth,fabric,garment,stitch,sew,seam,pin,balloon,pressure"},
        {"collider", "collision,obstacle,static object,passive,nrigid,avatar,kinematic"},
        {"copy_to_points", "instance,cloner,array,duplicate"},
        {"curve", "line,spline,polyline,path"},
        {"cylinder", "tube,pipe"},
        {"expression", "wrangle,vex,deform,script"},
        {"extract", "blast,delete,separate,mask,isolate"},
        {"file", "import,load,open,character,avatar,model"},
        {"grid", "plane,sheet,square"},
        {"ground", "floor,ground plane"},
        {"group", "vertex group,selection set"},
        {"joint", "hinge,constraint,motor,slider"},
        {"material", "colour,color,shader,look"},
        {"merge", "join,combine,append"},
        {"noise", "mountain,displace,turbulence"},
        {"normals", "shade smooth,facet"},
        {"paint", "brush,weight paint,vertex paint,mask"},
        {"panel", "pattern,planar patch,polygon"},
        {"remesh", "retopologize,triangulate,particle distance"},
        {"rigid", "rbd,rigidbody,rigid body,bullet,active"},
        {"rod", "vellum hair,nhair,hair,rope,wire,cable,string"},
        {"scatter", "distribute points,sprinkle"},
        {"simulate", "vellum solver,nucleus,solver,dop,dynamics,physics,gravity,bake"},
        {"soft", "softbody,soft body,vellum softbody,fem,jelly,tetrahedra,flesh"},
        {"sphere", "ball,uv sphere"},
        {"strands", "hair,fur,groom,guides,grass"},
        {"subdivide", "subsurf,subdivision surface,smooth,catmull"},
        {"torus", "donut,doughnut,ring"},
        {"transform", "xform,move,translate,rotate,turn,scale"},
        {"water", "ripple solver,fluid,liquid,ocean,pool,waves"},
        {"wind", "air,breeze,force,drag"},
        {"wrap", "point deform,surface deform,proxy,cage,bind"},
    });
    return table;
}

}  // namespace rumple::studio
