// The frames of the worker protocol.
#pragma once

#include <array>
#include <cstdio>
#include <map>
#include <optional>
#include <sstream>

#include "library.hpp"

struct Request {
    std::string verb;
    std::map<std::string, std::string> fields;
    Bytes payload;

    [[nodiscard]] std::string text(const std::string &name) const {
        const auto found = fields.find(name);
        return found == fields.end() ? "" : found->second;
    }

    [[nodiscard]] std::uint64_t number(const std::string &name) const { return std::stoull("0" + text(name)); }
    [[nodiscard]] bool flag(const std::string &name) const { return text(name) == "1"; }

    [[nodiscard]] Bytes hex(const std::string &name) const {
        const std::string digits = text(name);
        Bytes bytes;
        for (std::size_t at = 0; at + 1 < digits.size(); at += 2) {
            bytes.push_back(static_cast<std::uint8_t>(std::stoul(digits.substr(at, 2), nullptr, 16)));
        }
        return bytes;
    }

    [[nodiscard]] std::vector<int> numbers(const std::string &name) const {
        std::vector<int> items;
        std::istringstream list(text(name));
        for (std::string item; std::getline(list, item, ',');) {
            items.push_back(std::stoi(item));
        }
        return items;
    }
};

struct Reply {
    std::string text;
    Bytes payload;

    explicit Reply(const std::string &verb = "ok") : text(verb + "\n") {}

    Reply &with(const std::string &name, const std::string &value) {
        text += name + "=" + value.substr(0, value.find('\n')) + "\n";
        return *this;
    }

    Reply &with(const std::string &name, std::int64_t value) { return with(name, std::to_string(value)); }
};

// Nothing once the input has ended.
inline std::optional<Request> read_request(std::FILE *channel) {
    const auto fill = [channel](auto &bytes) {
        return bytes.empty() || std::fread(bytes.data(), bytes.size(), 1, channel) == 1;
    };
    std::array<std::uint8_t, 8> header{};
    if (!fill(header)) {
        return std::nullopt;
    }
    std::uint64_t lengths = 0;
    for (const std::uint8_t byte : header) {
        lengths = lengths << 8U | byte;
    }
    std::string text(lengths >> 32U, '\0');
    Request request;
    request.payload.resize(lengths & 0xffffffffU);
    if (!fill(text) || !fill(request.payload)) {
        return std::nullopt;
    }
    std::istringstream lines(text);
    std::getline(lines, request.verb);
    for (std::string name, value; std::getline(lines, name, '=') && std::getline(lines, value);) {
        request.fields[name] = value;
    }
    return request;
}

inline bool write_reply(std::FILE *channel, const Reply &reply) {
    const auto send = [channel](const auto &bytes) {
        return bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, channel) == 1;
    };
    const std::uint64_t lengths = std::uint64_t{reply.text.size()} << 32U | reply.payload.size();
    std::array<std::uint8_t, 8> header{};
    for (std::size_t at = 0; at < header.size(); ++at) {
        header[at] = static_cast<std::uint8_t>(lengths >> (56 - 8 * at));
    }
    return send(header) && send(reply.text) && send(reply.payload) && std::fflush(channel) == 0;
}
