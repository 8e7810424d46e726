// Edits to a scene's nodes and wires.
#pragma once

#include <set>

#include "graph/node_type.h"
#include "graph/scene.h"

namespace rumple::studio {

using Names = std::set<std::string, std::less<>>;
using Place = std::array<double, 2>;  ///< On the canvas.

/// Null if there is none.
const graph::SceneNode* find_node(const graph::Scene& scene, std::string_view name);
const graph::NodeType* type_of(const graph::SceneNode& node);

/// Joints, attachments, contact pairs and `pick` call a body by its node's name, or NAME.3 for one
/// of several.
bool names_body(const graph::SceneNode& node, std::string_view key);

/// Whether it needs an input, and has none.
bool is_loose(const graph::SceneNode& node);

/// Fails with the nearest name if there is none.
const graph::SceneNode& node_called(const graph::Scene& scene, std::string_view name);

/// The nodes that it is wired to.
std::vector<const graph::SceneNode*> users_of(const graph::Scene& scene, const std::string& name);

/// The nodes that its parameters name, such as `rest`.
std::vector<std::string> references_of(const graph::SceneNode& node);

/// The nodes whose points its selection is among: its inputs, or the body that it names.
std::vector<std::string> selected_from(const graph::Scene& scene, const graph::SceneNode& node);

/// These nodes, and all that they use.
Names with_sources(const graph::Scene& scene, Names nodes);

/// The first body or force that is wired to no simulation. Null if there is none.
const graph::SceneNode* first_unsimulated(const graph::Scene& scene);

// Each of these returns the new node's name.
std::string add_node(graph::Scene& scene, std::string_view type, const Place& place);
std::string add_file_node(graph::Scene& scene, const std::string& path);
/// It takes over the node's inputs, and becomes its only one.
std::string add_before(graph::Scene& scene, std::string_view type, const std::string& node);
/// It takes the node as its input, and takes its place for all that used it.
std::string add_after(graph::Scene& scene, std::string_view type, const std::string& node);

/// One that only modifies its input leaves that wired to its users.
void remove_nodes(graph::Scene& scene, const Names& names);

/// Everything that named it follows. Fails if the name is empty or taken.
void rename_node(graph::Scene& scene, const std::string& from, const std::string& to);

/// Fails if `user` would come to use itself.
void check_no_cycle(const graph::Scene& scene, const std::string& source, const std::string& user);

/// As the last input. Fails if the user takes none, or if that would make a cycle.
void connect(graph::Scene& scene, const std::string& source, const std::string& user);
void disconnect(graph::Scene& scene, const std::string& user, std::size_t input);

/// Puts `node` into the wire that is that input of `user`.
void insert_in_wire(graph::Scene& scene, const std::string& node, const std::string& user,
                    std::size_t input);

/// Makes it the output, or with `keep_others` one of them. If it is so already, it no longer is.
void toggle_display(graph::Scene& scene, const std::string& name, bool keep_others);

/// As a scene file.
std::string copy_nodes(const graph::Scene& scene, const Names& names);
/// With their top left corner at `place`. Wires to nodes that the scene lacks are left out.
Names paste_nodes(graph::Scene& scene, std::string_view text, const Place& place);

}  // namespace rumple::studio
