// Scans in shared memory, with two barriers at each level.
#include "fix/patch/edits.hpp"
#include "fix/patch/levels.hpp"

namespace krnopt::fix {
namespace {

bool has_plain_tests(const Node& part, const Levels& levels) {
  return std::ranges::all_of(heads_around(part), [&](const Node* head) {
    return !(*levels.loop)["body"].holds(*head) || goes_by_position_alone(*head, levels);
  });
}

// The one array of a loop in which each thread adds array[i - stride] to its own array[i], between barriers.
Variable scanned_array(const Levels& levels) {
  const Node& body = (*levels.loop)["body"];
  const Nodes elements = body.find("subscript_expression");
  const Variable array = elements.empty() ? Variable{} : variable_named((*elements[0])["argument"]);
  const auto looks_back = [&](const Node* element) {
    const Node& index = bare((*element)["indices"].part(0));
    return index["operator"].text == "-" && is_builtin(index["left"], "threadIdx.x") &&
           index["right"].text == levels.stride;
  };
  const auto fits = [&](const Node* element) {
    return (*element)["argument"].text == array.name &&
           (looks_back(element) || is_builtin((*element)["indices"].part(0), "threadIdx.x"));
  };
  const auto is_followed = [&](const Node* target) {
    return !is_memory(*target) ? body.holds(*variable_named(*target).identifier) : fits(target);
  };
  const bool only_adds = body.find("+").size() + body.find("+=").size() == 1 && body.find("*").empty() &&
                         std::ranges::all_of(body.find("call_expression"), [](const Node* call) {
                           return is_barrier(call->above) || size_of_type(callee_of(*call).str());
                         });
  const auto is_unconditional = [&](const Node* part) { return has_plain_tests(*part, levels); };
  const bool scans = !levels.halves && only_adds && std::ranges::all_of(elements, is_unconditional) &&
                     size_of_type(array.plain) && std::ranges::all_of(elements, fits) &&
                     std::ranges::count_if(elements, looks_back) == 1 &&
                     std::ranges::all_of(targets_in(body), is_followed);
  return scans ? array : Variable{};
}

// A scan by any operation, in which one assignment combines the thread's value with an earlier one, and the rest copy.
struct GeneralScan {
  Variable array;
  const Node* combining = nullptr;
  Variable carried;  // The thread's value, where it is also kept in a variable from outside the loop.
  Nodes own;         // Where `combining` names each.
  Nodes earlier;
};

// Whether it is array[thread - stride], or a variable of the loop that takes only that.
bool is_earlier_value(const Node& value, const Levels& levels) {
  const Node& index = bare(value["indices"].part(0));
  if (index)
    return index["operator"].text == "-" && is_builtin(index["left"], "threadIdx.x") &&
           index["right"].text == levels.stride;
  const Variable copy = variable_named(value);
  if (!(*levels.loop)["body"].holds(*copy.identifier)) return false;
  Nodes sources = copy.value->find("subscript_expression");
  for (const Node* use : copy.uses()) {
    if (is_changed(*use)) sources.push_back(&use->parent()["right"]);
  }
  return sources.size() == 1 && sources[0]->is("subscript_expression") && is_earlier_value(*sources[0], levels);
}

std::optional<GeneralScan> general_scan(const Levels& levels) {
  const Node& body = (*levels.loop)["body"];
  Nodes assignments = body.find("assignment_expression");
  std::erase_if(assignments, [](const Node* one) {
    return (*one)["operator"].text == "=" &&
           ((*one)["right"].is("identifier") || (*one)["right"].is("subscript_expression"));
  });
  const Nodes elements = body.find("subscript_expression");
  if (levels.halves || assignments.size() != 1 || elements.empty() || !stands_alone(*assignments[0]))
    return std::nullopt;
  GeneralScan scan{variable_named((*elements[0])["argument"]), assignments[0],
                   variable_named((*assignments[0])["left"])};
  const auto is_own = [](const Node* element) { return is_builtin((*element)["indices"].part(0), "threadIdx.x"); };
  const auto fits = [&](const Node* one) {
    return (*one)["argument"].text == scan.array.name && (is_own(one) || is_earlier_value(*one, levels));
  };
  for (const Node* name : scan.combining->find("identifier")) {
    const Node& value = access_of(*name);
    if (lies_in(*name, scan.own) || lies_in(*name, scan.earlier)) continue;
    if (is_earlier_value(value, levels)) {
      scan.earlier.push_back(&value);
    } else if (name->text == scan.carried.name || name->text == scan.array.name) {
      scan.own.push_back(&value);
    } else if (depends_on(*name, "threadIdx") || levels.loop->holds(*variable_named(*name).identifier)) {
      return std::nullopt;
    }
  }
  const auto is_followed = [&](const Node* target) {
    return target->is("subscript_expression") || target->text == scan.carried.name ||
           body.holds(*variable_named(*target).identifier);
  };
  const auto is_unconditional = [&](const Node* part) { return has_plain_tests(*part, levels); };
  const auto is_expected = [&](const Node* call) { return is_barrier(call->above) || scan.combining->holds(*call); };
  const bool scans = scan.array && !scan.earlier.empty() && !body.holds(*scan.carried.identifier) &&
                     std::ranges::all_of(elements, fits) && std::ranges::all_of(targets_in(body), is_followed) &&
                     std::ranges::all_of(targets_in(body), is_unconditional) &&
                     std::ranges::all_of(elements, is_unconditional) &&
                     std::ranges::all_of(body.find("call_expression"), is_expected);
  return scans ? std::optional{scan} : std::nullopt;
}

// Every warp scans the warps' totals for itself, so that no identity is needed.
void offer_general_scan(const Kernel& kernel, const Levels& levels, const GeneralScan& scan, Offers& offers) {
  constexpr auto kPattern = R"(
__shared__ $type $totals[32];
const auto $scan = [&]($type $sum) {
  for (int $reach = 1; $reach < 32; $reach *= 2) {
    const $type $earlier = __shfl_up_sync(0xffffffffu, $sum, $reach);
    if (threadIdx.x % 32 >= $reach) $combine;
  }
  return $sum;
};
$type $sum = $scan($start);
if (threadIdx.x % 32 == 31) $totals[threadIdx.x / 32] = $sum;
__syncthreads();
const $type $earlier = __shfl_sync(0xffffffffu, $scan($totals[threadIdx.x % 32 < blockDim.x / 32 ? threadIdx.x % 32 : 0]),
    (threadIdx.x / 32 + 31) % 32);
if (threadIdx.x >= 32) $combine;
$array[threadIdx.x] = $carried$sum;
__syncthreads();)";
  const std::string sum = kernel.fresh("running");
  const std::string earlier = kernel.fresh("below");
  Rewrite combining{*kernel.definition};
  for (const Node* value : scan.own) combining.replace(*value, sum);
  for (const Node* value : scan.earlier) combining.replace(*value, earlier);
  Rewrite rewrite{*kernel.definition};
  if (!require_whole_warps(kernel, rewrite)) return;
  replace_levels(*levels.loop,
                 filled(kPattern, {{"type", scan.array.type},
                                   {"array", scan.array.name},
                                   {"totals", kernel.fresh("warp_totals")},
                                   {"scan", kernel.fresh("scan_warp")},
                                   {"sum", sum},
                                   {"earlier", earlier},
                                   {"reach", kernel.fresh("reach")},
                                   {"start", scan.carried ? scan.carried.name : scan.array.name + "[threadIdx.x]"},
                                   {"carried", scan.carried ? scan.carried.name + " = " : ""},
                                   {"combine", combining.code_of(*scan.combining)}}),
                 true, rewrite);
  offers.add(rewrite,
             {"scan " + scan.array.name + " within warps by shuffles, with two barriers in all", Effect::reorders});
}

}  // namespace

void scan_by_shuffles(const Kernel& kernel, Offers& offers) {
  constexpr auto kPattern = R"(
__shared__ $type $totals[32];
$type $sum = $array[threadIdx.x];
for (int $reach = 1; $reach < 32; $reach *= 2) {
  const $type $earlier = __shfl_up_sync(0xffffffffu, $sum, $reach);
  if (threadIdx.x % 32 >= $reach) $sum += $earlier;
}
if (threadIdx.x % 32 == 31) $totals[threadIdx.x / 32] = $sum;
__syncthreads();
$type $before = threadIdx.x % 32 < threadIdx.x / 32 ? $totals[threadIdx.x % 32] : 0;
for (int $reach = 16; $reach > 0; $reach /= 2) $before += __shfl_xor_sync(0xffffffffu, $before, $reach);
$array[threadIdx.x] = $sum + $before;
__syncthreads();)";
  for (const Node* loop : kernel.find("for_statement")) {
    const auto levels = levels_of(*loop, kernel);
    const Variable array = levels ? scanned_array(*levels) : Variable{};
    if (const auto scan = levels && !array && has_one_row_of_threads(kernel) ? general_scan(*levels) : std::nullopt)
      offer_general_scan(kernel, *levels, *scan, offers);
    Rewrite rewrite{*kernel.definition};
    if (!array || !has_one_row_of_threads(kernel) || !require_whole_warps(kernel, rewrite)) continue;
    replace_levels(*loop,
                   filled(kPattern, {{"type", array.type},
                                     {"array", array.name},
                                     {"totals", kernel.fresh("warp_totals")},
                                     {"sum", kernel.fresh("running")},
                                     {"reach", kernel.fresh("reach")},
                                     {"earlier", kernel.fresh("below")},
                                     {"before", kernel.fresh("before")}}),
                   true, rewrite);
    offers.add(rewrite,
               {"scan " + array.name + " within warps by shuffles, with two barriers in all", Effect::reorders});
  }
}

}  // namespace krnopt::fix
