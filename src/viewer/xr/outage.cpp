#include "viewer/xr/outage.h"

namespace terrabake::xr {

void Outage::note_working() {
    if (began_) log_("reconnected");
    has_worked_ = true;
    began_.reset();
    cause_.clear();
}

void Outage::note_loss(const Error& loss, double seconds) {
    if (!began_) began_ = seconds;
    if (!has_worked_ || seconds - *began_ > patience_) throw Error(loss.what());
    if (std::exchange(cause_, loss.what()) != loss.what()) log_("reconnecting: " + cause_);
}

}  // namespace terrabake::xr
