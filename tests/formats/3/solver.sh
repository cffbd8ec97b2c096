echo incomplete
