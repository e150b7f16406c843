// CCSDS orbit and attitude ephemerides of each body's body frame, on UTC.
#pragma once

#include <memory>

#include <berth/io/logs/detail/log_writer.hpp>
#include <berth/io/results/detail/results_folder.hpp>

namespace berth::detail {

enum class CcsdsMessage { oem, aem };

/// Refuses a scenario that has no epoch or, for an OEM, no central body.
void check_ccsds_writable(const Scenario& scenario, CcsdsMessage message);

/// <body>.oem or <body>.aem for each sampled body. At each instant that has events, one segment ends with the state
/// before them and the next starts with the state after them.
[[nodiscard]] std::unique_ptr<LogWriter> ccsds_writer(const Simulation& simulation, ResultsFolder& folder,
                                                      CcsdsMessage message);

}  // namespace berth::detail
