#pragma once

#include <hwy/base.h>

#include <span>
#include <vector>

namespace terrabake::adaptive {

/// A list that is filled again for every edit. Unlike `push_back`, its writer stays in registers.
template <class Item>
class ShortList {
public:
    class Writer {
    public:
        explicit Writer(ShortList& list) : list_(list), next_(list.items_.data()), end_(next_ + list.items_.size()) {}
        Writer(const Writer&) = delete;
        Writer& operator=(const Writer&) = delete;
        ~Writer() { list_.end_ = next_; }

        void push(const Item& item) {
            if (next_ == end_) [[unlikely]] {
                next_ = list_.grow();
                end_ = list_.items_.data() + list_.items_.size();
            }
            *next_++ = item;
        }
        Item pop() { return *--next_; }
        bool empty() const { return next_ == list_.items_.data(); }

    private:
        ShortList& list_;
        Item* next_;
        Item* end_;
    };

    ShortList() = default;
    ShortList(const ShortList&) = delete;
    ShortList& operator=(const ShortList&) = delete;

    /// What the last writer left.
    std::span<Item> items() { return {items_.data(), end_}; }
    std::span<const Item> items() const { return {items_.data(), end_}; }

private:
    // Returns the first new item.
    HWY_NOINLINE Item* grow() {
        items_.resize(2 * items_.size());
        return &items_[items_.size() / 2];
    }

    std::vector<Item> items_ = std::vector<Item>(32);
    Item* end_ = items_.data();
};

}  // namespace terrabake::adaptive
