prepareReport();
preparePlayer();
prepareInstances();
watchAddress();
