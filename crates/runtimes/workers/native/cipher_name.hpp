// The parts of a name such as `rc2-128-ecb:effective=64`.
#pragma once

#include <string>

struct CipherName {
    std::string family, key_bits, mode, parameter;

    explicit CipherName(const std::string &name) {
        const std::size_t colon = name.find(':'), dash = name.rfind('-', colon);
        family = name.substr(0, dash);
        mode = name.substr(dash + 1, colon == std::string::npos ? colon : colon - dash - 1);
        parameter = colon == std::string::npos ? "" : name.substr(name.find('=') + 1);
        const std::size_t bits = family.find_last_not_of("0123456789");
        if (bits != std::string::npos && family[bits] == '-') {
            key_bits = family.substr(bits + 1);
            family.resize(bits);
        }
    }
};
