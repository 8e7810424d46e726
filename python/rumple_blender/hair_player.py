"""Hair takes no Mesh Cache. So an object in no scene has one, and nodes copy its points."""

import bpy


def new_group(name: str, player: bpy.types.Object) -> bpy.types.NodeTree:
    group = bpy.data.node_groups.new(name, "GeometryNodeTree")
    if hasattr(group, "interface"):  # From Blender 4.0.
        for side in ("INPUT", "OUTPUT"):
            group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    else:
        for sockets in (group.inputs, group.outputs):
            sockets.new("NodeSocketGeometry", "Geometry")

    def add(kind: str, column: int, row: int) -> bpy.types.Node:
        node = group.nodes.new(kind)
        node.location = (220 * column, -220 * row)
        return node

    def value_in(sockets: bpy.types.bpy_prop_collection) -> bpy.types.NodeSocket:
        """Before Blender 4.1 there is one for each type."""
        return next(each for each in sockets if each.name == "Value" and each.enabled)

    source, sample = add("GeometryNodeObjectInfo", 0, 0), add("GeometryNodeSampleIndex", 1, 1)
    source.inputs["Object"].default_value, sample.data_type = player, "FLOAT_VECTOR"
    move = add("GeometryNodeSetPosition", 2, 0)
    for start, end in (
        (source.outputs["Geometry"], sample.inputs["Geometry"]),
        (add("GeometryNodeInputPosition", 0, 1).outputs[0], value_in(sample.inputs)),
        (add("GeometryNodeInputIndex", 0, 2).outputs[0], sample.inputs["Index"]),
        (add("NodeGroupInput", 1, 0).outputs[0], move.inputs["Geometry"]),
        (value_in(sample.outputs), move.inputs["Position"]),
        (move.outputs[0], add("NodeGroupOutput", 3, 0).inputs[0]),
    ):
        group.links.new(start, end)
    return group


def add_player(obj: bpy.types.Object, name: str, count: int) -> bpy.types.Modifier:
    """Gives the modifier of `obj`. Its player has that many points, and a Mesh Cache."""
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(count)
    player = bpy.data.objects.new(name, mesh)
    player.modifiers.new(name, "MESH_CACHE")
    modifier = obj.modifiers.new(name, "NODES")
    modifier.node_group = new_group(name, player)
    return modifier


def cache_of(modifier: bpy.types.Modifier) -> bpy.types.Modifier | None:
    """The Mesh Cache that it is, or that it takes its points from."""
    if modifier.type == "MESH_CACHE":
        return modifier
    for node in modifier.node_group.nodes if getattr(modifier, "node_group", None) else []:
        player = node.type == "OBJECT_INFO" and node.inputs["Object"].default_value
        if player and not player.users_collection:
            return next((each for each in player.modifiers if each.type == "MESH_CACHE"), None)
    return None


def remove_modifier(obj: bpy.types.Object, modifier: bpy.types.Modifier) -> None:
    """With its nodes and its player, unless a copy of the object still has them."""
    cache, group = cache_of(modifier), getattr(modifier, "node_group", None)
    obj.modifiers.remove(modifier)
    if cache and group and not group.users:
        bpy.data.batch_remove([group, cache.id_data, cache.id_data.data])
