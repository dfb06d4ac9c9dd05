// Times the calls of one thread, or of several that start together.
#pragma once

#include <sched.h>
#include <sys/resource.h>

#include <atomic>
#include <chrono>
#include <ctime>
#include <thread>

#include "frames.hpp"
#include "lane.hpp"

struct Team {
    std::vector<std::unique_ptr<Lane>> lanes;
    std::vector<int> cores;
};

struct Span {
    std::int64_t began = 0, ended = 0, cpu_ns = 0, switches = 0;
    std::exception_ptr fault;
};

inline std::int64_t now_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline std::int64_t thread_cpu_ns() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

inline std::int64_t involuntary_switches() {
    rusage usage{};
#ifdef __linux__
    getrusage(RUSAGE_THREAD, &usage);
#endif
    return usage.ru_nivcsw;
}

inline void pin([[maybe_unused]] int core) {
#ifdef __linux__
    cpu_set_t set{};
    CPU_SET(core, &set);
    sched_setaffinity(0, sizeof set, &set);
#endif
}

// It spins, since waking a sleeping thread would cost more than many a call.
class Barrier {
  public:
    explicit Barrier(std::size_t members) : members(members) {}

    void wait() {
        const std::size_t full = (arrivals++ / members + 1) * members;
        while (arrivals < full && !is_abandoned) {
            std::this_thread::yield();
        }
    }

    void abandon() { is_abandoned = true; }

  private:
    std::size_t members;
    std::atomic<std::size_t> arrivals{0};
    std::atomic<bool> is_abandoned{false};
};

inline Span time_lane(Lane &lane, Barrier &barrier, std::uint64_t warm, std::uint64_t calls) {
    Span span;
    try {
        lane.begin(warm + calls);
        barrier.wait();
        lane.call(0, warm);
        barrier.wait();
        span.switches = -involuntary_switches();
        span.cpu_ns = -thread_cpu_ns();
        span.began = now_ns();
        lane.call(warm, warm + calls);
        span.ended = now_ns();
        span.cpu_ns += thread_cpu_ns();
        span.switches += involuntary_switches();
        lane.end();
    } catch (...) {
        span.fault = std::current_exception();
        barrier.abandon();
    }
    return span;
}

inline Reply time_team(Team &team, std::uint64_t warm, std::uint64_t calls) {
    Barrier barrier(team.lanes.size());
    std::vector<Span> spans(team.lanes.size());
    std::vector<std::thread> others;
    try {
        for (std::size_t index = 1; index < spans.size(); ++index) {
            others.emplace_back([&, index] {
                if (index < team.cores.size()) {
                    pin(team.cores[index]);
                }
                spans[index] = time_lane(*team.lanes[index], barrier, warm, calls);
            });
        }
        spans[0] = time_lane(*team.lanes[0], barrier, warm, calls);
    } catch (const std::system_error &) {
        spans[0].fault = std::make_exception_ptr(Unsupported("the system refused another thread"));
        barrier.abandon();
    }
    for (std::thread &other : others) {
        other.join();
    }
    std::int64_t began = spans[0].began, ended = spans[0].ended, lost_ns = 0, switches = 0;
    for (const Span &span : spans) {
        if (span.fault) {
            std::rethrow_exception(span.fault);
        }
        began = std::min(began, span.began);
        ended = std::max(ended, span.ended);
        switches += span.switches;
    }
    for (const Span &span : spans) {
        lost_ns = std::max(lost_ns, span.ended - began - span.cpu_ns);
    }
    return Reply().with("ns", ended - began).with("cpu_ns", ended - began - lost_ns).with("switches", switches);
}
