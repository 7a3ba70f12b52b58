// Timing jobs against each other on a machine that may be noisy.
#pragma once

#include "job.hpp"

namespace bench {

struct Effort {
  int rounds;
  double slice_seconds;  // the least that one job runs in one round
};

// The seconds that one run of a job took, in each round.
using Times = std::vector<double>;

// The jobs take turns, so a busy spell of the machine slows neighbours alike.
std::vector<Times> time_in_turns(const std::vector<Job>& jobs, Effort effort);

// The median of `beside`, times the median of the ratio of `times` to it within a round. Unlike a
// ratio of best times, that does not hang on which side happened on a quiet moment.
double typical_seconds(const Times& times, const Times& beside);

}  // namespace bench
