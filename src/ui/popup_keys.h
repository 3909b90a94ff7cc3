/* What keys do while a popup is open. */
#pragma once

#include "ui/dashboard.h"

GtopCommand gtop_press_in_popup (GtopDashboard *self, const GtopScene *scene, int key);
/* Puts a property's choice @index in the line, as far as the ends allow. */
void gtop_offer_choice (GtopPopup *popup, const GtopScene *scene, int index, gboolean is_relative);
