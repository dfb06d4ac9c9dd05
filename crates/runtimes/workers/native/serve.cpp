// The worker for natively compiled libraries: it answers requests until its input ends.
#include <cstdlib>

#include "team.hpp"

namespace {

Team prepare(const Request &request) {
    const Cost cost{request.number("iterations"), request.number("n"), request.number("r"), request.number("p")};
    const Job job{request.text("algorithm"), request.text("class"),    request.text("operation"),
                  request.hex("key"),        request.hex("iv"),        request.hex("aad"),
                  request.number("tag_bytes"), request.flag("fresh_key"), request.flag("in_place"),
                  request.number("offset"),  cost};
    Team team{{}, request.numbers("cores")};
    do {
        team.lanes.push_back(std::make_unique<Lane>(job, request.payload));
    } while (team.lanes.size() < request.number("threads"));
    return team;
}

Reply output(Team &team) {
    Reply reply;
    reply.payload = team.lanes[0]->take_output();
    for (std::size_t index = 1; index < team.lanes.size(); ++index) {
        if (team.lanes[index]->take_output() != reply.payload) {
            throw std::runtime_error("its threads gave different answers for one message");
        }
    }
    return reply.with("copied", team.lanes[0]->copies_input() ? 1 : 0);
}

Reply feed(Lane &lane, const Request &request) {
    const bool is_last = request.flag("finish");
    const std::size_t digest_bytes = is_last ? lane.job.tag_bytes : 0;
    Reply reply;
    reply.payload.resize(lane.job.is_digest() ? digest_bytes : request.payload.size());
    const std::int64_t began = now_ns();
    if (request.flag("start")) {
        lane.enter(request.hex("iv"), request.number("offset"));
    }
    lane.feed(request.payload, reply.payload, is_last);
    return reply.with("ns", now_ns() - began);
}

Reply answer(std::map<std::uint64_t, Team> &cases, const Request &request) {
    const std::uint64_t number = request.number("case");
    if (request.verb == "hello") {
        const Identity own = identity();
        Reply reply;
        reply.with("protocol", 1).with("library", own.library).with("version", own.version);
        return reply.with("file", own.file).with("capabilities", own.capabilities);
    }
    if (request.verb == "prepare" || request.verb == "release") {
        cases.erase(number);
        if (request.verb == "prepare") {
            cases.emplace(number, prepare(request));
        }
        return Reply();
    }
    if (request.verb == "run") {
        return time_team(cases.at(number), request.number("warm"), request.number("calls"));
    }
    if (request.verb == "output") {
        return output(cases.at(number));
    }
    if (request.verb == "feed") {
        return feed(*cases.at(number).lanes[0], request);
    }
    throw Unsupported("the worker does not know '" + request.verb + "'");
}

Reply answer_or_fault(std::map<std::uint64_t, Team> &cases, const Request &request) {
    try {
        return answer(cases, request);
    } catch (const Refused &) {
        return Reply("refused");
    } catch (const Unsupported &fault) {
        return Reply("unsupported").with("reason", fault.what());
    } catch (const std::bad_alloc &) {
        return Reply("unsupported").with("reason", "there is not enough memory for its buffers");
    } catch (const std::exception &fault) {
        return Reply("error").with("reason", fault.what());
    }
}

} // namespace

int main() {
    const char *const path = std::getenv("CIPHERGAUGE_REPLIES");
    std::FILE *const replies = path == nullptr ? nullptr : std::fopen(path, "wb");
    if (replies == nullptr) {
        return EXIT_FAILURE;
    }
    std::map<std::uint64_t, Team> cases;
    std::optional<Request> request = read_request(stdin);
    while (request && write_reply(replies, answer_or_fault(cases, *request))) {
        request = read_request(stdin);
    }
    return std::fclose(replies) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
