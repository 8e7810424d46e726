// What an island's steps are judged by, for any device: each piece's tolerance, the local error,
// and the account of energy, which may never be more than the island has been given.
#pragma once

#include "collision/particles.h"
#include "core/function_ref.h"
#include "deformable/solver/tolerance.h"

namespace rumple {

/// Of some points, if the step ended at the iterate. g is as in Inertia.
template <class T>
struct MotionSums {
    T kinetic{};          ///< J.
    T gravity_work{};     ///< J.
    T driving_work{};     ///< J: of the loads and the pins that do any.
    T jerk{};             ///< The sum of m |g' - g|^2.
    Vector3<T> momentum;  ///< kg*m/s.
    T checking{};         ///< W: the sum of -m (g' - g) . v.
};

/// J: a piece's, after its last step.
template <class T>
struct PieceEnergy {
    /// The most kinetic and elastic energy that it may have, for all that it has been given.
    T ceiling = -1e30F;
    T stored{};
    T stirring{};  ///< Its kinetic energy, but for that of a loose piece's centre.
};

/// What does not change in a pass.
template <class T>
struct PieceFacts {
    T mass{};  ///< kg: of its free points.
    T size{};  ///< m.
    alignas(4) TruthOf<T> is_pinned{};
    alignas(4) TruthOf<T> is_rigid{};
    alignas(4) TruthOf<T> is_bundle{};
    /// Errors are judged for a whole, as a mean over its mass. That is one piece, or all the
    /// bundles of one body: a groom is judged as a cloth is.
    alignas(4) TruthOf<T> ends_whole{};
};

/// A piece, with what its device has last found.
template <class T>
struct PieceState : PieceFacts<T> {
    PieceEnergy<T> last;
    T borne{};   ///< N: about what its contacts press it with.
    T error{};   ///< J: its part of r . z.
    T stored{};  ///< J.
    MotionSums<T> sums;
};

/// An island's, in order.
template <class T>
class PieceList {
public:
    virtual ~PieceList() = default;
    virtual void for_pieces(FunctionRef<void(const PieceState<T>&)> visit) const = 0;
    /// Gives each one that is not rigid a new `last`.
    virtual void renew_energies(FunctionRef<PieceEnergy<T>(const PieceState<T>&)> renew) = 0;
};

template <class T>
struct IslandFacts {
    T mass{}, deformable_mass{}, rod_mass{};  ///< kg.
    T size{};                                 ///< m: of its largest piece.
    T substep{};                              ///< s.
    TruthOf<T> is_lengthened{};               ///< As in Pass.
    Tolerance<T> of_whole_step, of_cut_step;
};

template <class T>
class Account {
    using Truth = TruthOf<T>;
    using Piece = PieceState<T>;

    /// A step of BDF2 misses by this times h^3 times the jerk.
    static constexpr double error_constant = 2.0 / 9;

    /// The part by which a lengthened step may slow a vibration.
    static constexpr double most_slowing = 0.01;
    /// One whose error is under this part of what is tolerated is too faint to be seen.
    static constexpr double faintest_vibration = 0.02;

    /// A piece that has under this part of its island's mass is knocked about by the rest. Its
    /// error may be up to so many times as great, or it would set the step of all.
    static constexpr double light_part = 0.01, most_lightness = 4;

    /// The forces on a light piece that is caught under a heavy one are only as exact as that
    /// one's. So its tolerance also has this part of its island's: up to so many times its own, and
    /// more by what it bears over what it weighs.
    static constexpr double least_share = 1e-2, most_shared = 30;

    /// A piece's tolerance is at most this many times its energy of stirring, or what its solves
    /// leave would keep it from rest; but no less than this part of the whole.
    static constexpr double calm_ratio = 10, calmest = 0.02;
    /// It also has this part of the lesser of that and its elastic energy, which in a gale dwarf
    /// what its weight can do.
    static constexpr double strained_part = 1e-2;

    /// An island may have more energy than it was given: enough to lift it by this part of its size
    /// on Earth, and this part of its kinetic energy. Both are above rounding, and neither adds up.
    static constexpr double allowed_lift = 5e-4, allowed_kinetic = 1e-4;

    /// s. Energy that an island has lost may come back for about this long, as BDF2's own energy
    /// dips and recovers at a blow. After that it is gone, so no old loss can pay for a solve's
    /// jitter.
    static constexpr double headroom_time = 0.03;

    /// The work of what drives a body is known only from the forces at a step's end, so it counts
    /// this many times over.
    static constexpr double work_margin = 2;

public:
    /// The pieces must outlast it.
    Account(const IslandFacts<T>& facts, PieceList<T>& pieces) : facts_(facts), pieces_(pieces) {}

    [[nodiscard]] const IslandFacts<T>& facts() const { return facts_; }
    /// Of this step.
    [[nodiscard]] Tolerance<T> asked() const {
        return choose(
            duration_ < 0.75 * facts_.substep, [&] { return facts_.of_cut_step; },
            [&] { return facts_.of_whole_step; });
    }
    /// A first step always does, as none of its contacts has any friction to go on from.
    [[nodiscard]] TruthOf<T> settles_friction(TruthOf<T> is_first) const {
        return asked().settles_friction || is_first;
    }
    /// J: the least of any whole's.
    [[nodiscard]] T tolerance() const { return tolerance_; }
    /// As in PassResult, of the worst step so far.
    [[nodiscard]] T worst_residual() const { return worst_residual_; }

    /// For a step of so many seconds. It reads the pieces' `borne`.
    void begin_step(T duration) {
        duration_ = duration;
        shared_tolerance_ = 0;
        Variable<T> sum = 0, own = 0;
        pieces_.for_pieces([&](const Piece& piece) { sum += tolerance_of(piece); });
        shared_tolerance_ = least_share * sum;
        // Where every point is pinned, any will do.
        tolerance_ = select(facts_.mass > 0, T(1e30), T(1));
        pieces_.for_pieces([&](const Piece& piece) {
            when(piece.mass > 0, [&] { own += tolerance_of(piece); });
            when(piece.ends_whole && own > 0, [&] {
                tolerance_ = min(tolerance_, own);
                own = 0;
            });
        });
    }

    /// As NewtonDevice::residual. It reads the pieces' `error`.
    T residual() {
        Variable<T> worst = 0, own = 0, tolerated = 0;
        last_residual_ = 0;
        pieces_.for_pieces([&](const Piece& piece) {
            own += piece.error;
            tolerated += tolerance_of(piece);
            when(piece.ends_whole, [&] {
                last_residual_ += own;
                when(own > 0, [&] { worst = max(worst, own / tolerated); });
                own = 0;
                tolerated = 0;
            });
        });
        return worst;
    }

    /// It reads the pieces' `stored` and `sums`. The work (J) is what the elements have given the
    /// bodies in the step, which is exact, and what the other terms have.
    StepMeasures<T> measure(T element_work, T other_work) {
        Variable<T> worst = 0, mass = 0, jerk = 0, checking = 0, stirring = 0;
        Variable<Truth> any_vibrates = false;
        const auto judge_whole = [&] {
            const T error = error_constant * duration_ * duration_ * sqrt(jerk / mass);
            const T lightness =
                min(max(sqrt(light_part * facts_.mass / mass), 1.0), most_lightness);
            worst = max(worst, error / (asked().error * facts_.size * lightness));
            any_vibrates =
                any_vibrates || (facts_.is_lengthened && vibrates(error, checking, stirring));
            for (Variable<T>* sum : {&mass, &jerk, &checking, &stirring}) *sum = 0;
        };
        headroom_ = work_margin * other_work + element_work;
        pieces_.for_pieces([&](const Piece& piece) {
            when(piece.mass > 0, [&] {
                mass += piece.mass;
                jerk += piece.sums.jerk;
                checking += piece.sums.checking;
                stirring += stirring_of(piece);
            });
            when(piece.ends_whole && mass > 0, judge_whole);
            when(!piece.is_rigid, [&] {
                headroom_ += piece.last.ceiling + piece.sums.gravity_work +
                             work_margin * piece.sums.driving_work -
                             (piece.sums.kinetic + piece.stored);
            });
        });
        gains_ = facts_.deformable_mass > 0 && headroom_ < -allowance();
        return {worst, gains_, any_vibrates};
    }

    /// J: how far the energy may pass the ceiling.
    [[nodiscard]] T allowance() const {
        Variable<T> sum = 0;
        pieces_.for_pieces([&](const Piece& piece) {
            when(!piece.is_rigid, [&] {
                sum += piece.mass * earth_gravity * allowed_lift * piece.size +
                       allowed_kinetic * piece.sums.kinetic;
            });
        });
        return sum;
    }

    /// After the step that was last measured is kept. `drain` slows the points to take out so much
    /// energy (J), if they have it, and returns how much it took.
    void close(FunctionRef<T(T)> drain) {
        using std::exp;
        // What the motion cannot pay for is forgiven, or no later step could be accepted.
        const T headroom = choose(
            gains_, [&] { return -drain(-headroom_); },
            [&] { return min(headroom_, headroom_ * exp(-duration_ / headroom_time)); });
        pieces_.renew_energies([&](const Piece& piece) {
            const T share = select(piece.mass > 0, piece.mass / facts_.deformable_mass, T(0));
            return PieceEnergy<T>{piece.sums.kinetic + piece.stored + headroom * share,
                                  piece.stored, stirring_of(piece)};
        });
        const T unit = facts_.mass * square(earth_gravity * duration_);
        when(unit > 0,
             [&] { worst_residual_ = max(worst_residual_, sqrt(last_residual_ / unit)); });
    }

private:
    /// J: twice what would lift it so far on Earth, as f . A^-1 f is twice an energy.
    [[nodiscard]] T tolerance_of(const Piece& piece) const {
        const T lift = 2 * asked().residual * piece.size;
        const T whole = piece.mass * earth_gravity * lift;
        const T share = select(piece.is_bundle, piece.mass / (facts_.rod_mass + 1e-30), T(1));
        const T shared = min(shared_tolerance_ * share, most_shared * whole + piece.borne * lift);
        const T own = min(max(calm_ratio * piece.last.stirring, calmest * whole), whole) +
                      strained_part * min(piece.last.stored, piece.last.stirring);
        return select(piece.is_rigid, whole, own) + shared;
    }

    /// As in PieceEnergy, of the step that was last measured.
    static T stirring_of(const Piece& piece) {
        const T carried = length_squared(piece.sums.momentum) / (2 * piece.mass);
        return piece.sums.kinetic - select(piece.is_pinned, T(0), carried);
    }

    /// At w radians a second, the jerk is -w^2 times the velocity. So this w^2 is the mean over the
    /// whole's modes, weighted by their energy. A step h makes a period longer by (w h)^2 / 3.
    /// `error` (m) is that of the present step.
    [[nodiscard]] Truth vibrates(T error, T checking, T stirring) const {
        const T longer = facts_.substep / duration_;
        return error * longer * longer * longer >=
                   faintest_vibration * asked().error * facts_.size &&
               checking / duration_ * square(facts_.substep) / 3 > most_slowing * 2 * stirring;
    }

    IslandFacts<T> facts_;
    PieceList<T>& pieces_;
    Variable<T> duration_ = 0;          ///< s.
    Variable<T> tolerance_ = 0;         ///< J.
    Variable<T> shared_tolerance_ = 0;  ///< J: what each piece's has from the whole island.
    Variable<T> last_residual_ = 0;     ///< J.
    Variable<T> worst_residual_ = 0;
    Variable<T> headroom_ = 0;  ///< J: from the energy up to the ceiling, as last measured.
    Variable<Truth> gains_ = false;
};

/// The part of the `energy` of some motion that is left once the `excess` is taken out of it.
template <class T>
T part_left(const T& energy, const T& excess) {
    return max(1 - excess / (energy + 1e-30), 0.0);
}

}  // namespace rumple
