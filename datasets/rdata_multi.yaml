# Laid out as rdata.yaml is. Rows that lack any of the `targets` are dropped.
anaesthetic_block_onset:
  source: medicaldata/supraclavicular
  field: anaesthesia
  credit: Roberman et al. (2011)
  targets: [onset_sensory, onset_motor]
  features: [group, gender, bmi, age, fentanyl, alfentanil, midazolam]
  categorical: [group]
birth_term_and_weight:
  source: openintro/births
  field: obstetrics
  credit: North Carolina birth records (2004)
  targets: [weeks, weight]
  features: [f_age, m_age, visits, gained, sex_baby, smoke]
child_maths_and_reading:
  source: heplots/NLSY
  field: child development
  credit: US National Longitudinal Survey of Youth; Curran (1997)
  targets: [math, read]
  features: [antisoc, hyperact, income, educ]
constituency_votes:
  source: pscl/UKHouseOfCommons
  field: elections
  credit: Katz and King (1999)
  targets: [y1, y2]
  features: [y1lag, y2lag, coninc, labinc, libinc]
district_test_scores:
  source: AER/MASchools
  field: education
  credit: Stock and Watson (2007)
  targets: [score4, score8]
  features: [expreg, expspecial, expbil, expocc, exptot, scratio, special, lunch, stratio, income,
    salary, english]
fast_food_prices:
  source: wooldridge/discrim
  field: retail
  credit: Graddy (1997)
  targets: [psoda, pfries, pentree]
  features: [wagest, nmgrs, nregs, hrsopen, emp, compown, chain, density, crmrte, NJ, prpblck,
    prppov, prpncar, hseval, nstores, income]
  categorical: [chain]
fish_market:
  source: wooldridge/fish
  field: commodity markets
  credit: Graddy (1995)
  targets: [prca, prcw, qtya, qtyw]
  features: [mon, tues, wed, thurs, speed2, wave2, speed3, wave3]
french_fry_flavours:
  source: reshape2/french_fries
  field: food science
  credit: Iowa State University (2004); the reshape2 package
  targets: [potato, buttery, grassy, rancid, painty]
  features: [time, treatment, rep]
  categorical: [treatment]
hill_race_records:
  source: DAAG/races2000
  field: sport
  credit: The Scottish Running Resource
  targets: [time, timef]
  features: [dist, climb, type]
household_budget_shares:
  source: wooldridge/expendshares
  field: household economics
  credit: Blundell, Duncan and Pendakur (1998)
  targets: [sfood, sfuel, sclothes, salcohol, stransport]
  features: [totexpend, income, age, kids]
illness_and_pharmacy_visits:
  source: Ecdat/VietNamI
  field: public health
  credit: World Bank Vietnam Living Standards Survey
  targets: [pharvis, illness, illdays]
  features: [age, sex, married, educ, injury, insurance]
industry_returns:
  source: Ecdat/Capm
  field: finance
  credit: Kenneth French's data library; Verbeek (2004)
  targets: [rfood, rdur, rcon]
  features: [rmrf, rf]
metropolitan_health_supply:
  source: Stat2Data/MetroHealth83
  field: health services
  credit: US Census Bureau (2006)
  targets: [RateMDs, RateBeds]
  features: [PctChangeMedicare, MedicareRate, SSBRate, SSBChange, SSIRate]
natural_gas_market:
  source: AER/NaturalGas
  field: energy
  credit: Baltagi (2002)
  targets: [consumption, price]
  features: [state, year, eprice, oprice, lprice, heating, income]
nursing_home_accounts:
  source: Stat2Data/Nursing
  field: health services
  credit: Smith, Piland and Fisher
  targets: [PatientRevenue, NurseSalaries, FacilitiesExpend]
  features: [Beds, InPatientDays, AllPatientDays, Rural]
party_thermometers:
  source: stevedata/anes_partytherms
  field: public opinion
  credit: American National Election Studies
  targets: [therm_dem, therm_gop]
  features: [year, age, educat, urbanism, pid7, incomeperc, race4, unemployed, polint,
    distrust_govt, govt_crooked, govt_waste, govt_biginterests]
  categorical: [urbanism, race4]
reactions_to_protest:
  source: psych/Garcia
  field: social psychology
  credit: Garcia, Schmitt, Branscombe and Ellemers (2010)
  targets: [anger, liking, respappr]
  features: [protest, sexism]
  categorical: [protest]
reading_comprehension:
  source: carData/Baumann
  field: education
  credit: Baumann and Jones; Moore and McCabe (1993)
  targets: [post.test.1, post.test.2, post.test.3]
  features: [group, pretest.1, pretest.2]
rodent_size:
  source: ratdat/complete_old
  field: ecology
  credit: Portal Project Teaching Database
  targets: [hindfoot_length, weight]
  features: [month, year, sex, genus, plot_type]
sat_scores:
  source: openintro/satgpa
  field: education
  credit: Educational Testing Service
  targets: [sat_v, sat_m]
  features: [sex, hs_gpa, fy_gpa]
  categorical: [sex]
state_crime_rates:
  source: wooldridge/prison
  field: criminology
  credit: Levitt (1996)
  targets: [criv, crip]
  features: [year, govelec, black, metro, unem, ag0_14, ag15_17, ag18_24, ag25_34, incpc, polpc,
    pris]
steroid_hormones:
  source: modeldata/steroidogenic_toxicity
  field: toxicology
  credit: Maglich, Kuhn, Chapin and Pletcher (2014)
  targets: [progesterone, testosterone, dhea, cortisol]
  features: [cyp_11a1, cyp_11b1, cyp_11b2, cyp_17a1, cyp_19a1, cyp_21a1, hsd3b2, star]
tourist_accommodation:
  source: fpp3/aus_accommodation
  field: tourism
  credit: Australian Bureau of Statistics
  targets: [Takings, Occupancy]
  features: [State, CPI]
traffic_fatality_rates:
  source: wooldridge/driving
  field: road safety
  credit: Freeman (2007)
  targets: [nghtfatrte, wkndfatrte]
  features: [year, sl70plus, sbprim, sbsecon, minage, zerotol, gdl, bac10, bac08, perse, unem,
    perc14_24, vehicmilespc]
word_game_scores:
  source: Stat2Data/WordsWithFriends
  field: games
  credit: the Stat2Data package
  targets: [Points, OppPoints]
  features: [Start, Ss, BlanksNumber, J, Q, X, Z]
