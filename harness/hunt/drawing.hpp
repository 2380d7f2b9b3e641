// Makes new cases: from nothing, as applications run them, or by changing one that reached a path.
#pragma once

#include "cases/options/dice.hpp"
#include "harness/hunt/form.hpp"

namespace fftcheck::hunt {

// With from 2^least_bits to 2^most_bits elements.
Form draw_form(Dice& dice, int least_bits, int most_bits);

// The ways to change a form. A planner chooses by a few things at once, so what has just reached
// new code is likely to do so again when one of them changes.
void change_factors(Dice& dice, Form& form);    // of one length, which stays about as long
void change_size(Dice& dice, Form& form);       // of one axis or of the batch
void change_transform(Dice& dice, Form& form);  // the kind, the precision or the placement
// Moves, adds or drops an axis, or takes the length of one from `other`.
void change_axes(Dice& dice, Form& form, const Case& other);
void change_layout(Dice& dice, Form& form);
void change_option(Dice& dice, Form& form);
// Makes it a call on an array, or changes the array that it has.
void change_call(Dice& dice, Form& form);

// Takes away the options that a worker with these features would never be sent.
void keep_to_features(Form& form, const std::vector<std::string>& features);

}  // namespace fftcheck::hunt
